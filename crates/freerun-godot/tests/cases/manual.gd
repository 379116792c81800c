extends "../case.gd"
## The samples of docs/godot.md, which the variable MANUAL names.


## The sample that has these words.
func sample(words: String) -> GDScript:
	var blocks := FileAccess.get_file_as_string(OS.get_environment("MANUAL")).split("```gdscript")
	for block in blocks.slice(1):
		var code := block.get_slice("```", 0).dedent()
		if words in code:
			var script := GDScript.new()
			script.source_code = code.replace("7777", "0")
			check(script.reload() == OK)
			return script
	return null


func test_the_driven_character_and_its_animation() -> void:
	ground()
	var who: FreerunCharacter3D = sample("tap_button").new()
	var tree: AnimationTree = sample("extends AnimationTree").new()
	tree.character = who
	tree.tree_root = AnimationNodeBlendTree.new()
	tree.tree_root.add_node("run", AnimationNodeBlendSpace2D.new())
	add_child(who)
	add_child(tree)
	await ticks(60)
	near(who.velocity.length(), 9, 0.1)
	near(tree.get("parameters/run/blend_position").y, 1)


func test_the_tuning() -> void:
	var who: FreerunCharacter3D = sample("save_toml").new()
	add_child(who)
	check(who.tuning.preset == "parkour" and who.tuning.get_value("profile.heavy.walk.speed") == 4)


func test_hosting() -> void:
	ground()
	var level: Node3D = sample("add_local_player").new()
	level.add_child(FreerunServer.new(), true)
	add_child(level)
	await ticks(10)
	check(level.get_node("FreerunServer/1").is_on_floor())


func test_the_move() -> void:
	FreerunMove.install([sample("extends FreerunMove").new()])
	ground()
	var who := character(Vector3(0, 4, 0))
	who.tap_button("pound")
	await ticks(10)
	check(who.get_memory("pounds") == 1)


func test_the_route() -> void:
	box(Vector3(-2, -1, -4), Vector3(2, 0, 2))
	var who: FreerunCharacter3D = sample("travel_to").new()
	who.routes = FreerunRoutes.new()
	who.target = Vector3(0, 0, -3)
	add_child(who.routes)
	add_child(who)
	while not who.routes.is_baked():
		OS.delay_msec(5)
		await ticks(1)
	await ticks(120)
	near(who.position.z, -3, 0.5)
