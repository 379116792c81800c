extends "../case.gd"
## Wrong arguments give an error that names the cause, and nodes may be freed at any time.


func test_wrong_arguments_change_nothing() -> void:
	ground()
	var who := character()
	var level := FreerunLevel3D.new()
	var server := FreerunServer.new()
	var client := FreerunClient.new()
	for node in [level, server, client]:
		add_child(node)
	await ticks(2)
	var broken := write("user://broken.toml", "[walk]\nsped = 3\n")
	var mistakes := {
		'button "fire" is unknown': func(): who.set_button("fire", true),
		"move must be finite": func(): who.move = Vector2(NAN, 0),
		"yaw must be finite": func(): who.yaw = INF,
		"velocity must be finite": func(): who.velocity = Vector3(1e9, 0, 0),
		"position": func(): who.teleport(Vector3.INF),
		"duration must be finite and not negative": func(): who.freeze(-1),
		"1 to 23 bytes": func(): who.apply_force("", Vector3.UP, 1),
		'profile "giant" is unknown': func(): who.set_profile("giant"),
		'clip "roll" is unknown': func(): who.play_clip("roll"),
		'ability "fly" is unknown': func(): who.set_loadout(["fly"]),
		"direction must be finite and not zero": func(): who.look_along(Vector3.ZERO),
		'memory "fuel" is unknown': func(): who.set_memory("fuel", 1),
		"walk.speed must be from 0 to 300, not -1": func(): who.tuning.walk_speed = -1,
		"walk.speed must be a number": func(): who.tuning.walk_speed = "fast",
		"jump.curve must be a Curve": func(): who.tuning.jump_curve = 3,
		"walk.sped is not a tuning key": func(): who.tuning.set_value("walk.sped", 1),
		'preset "doom" is unknown': func(): who.tuning.preset = "doom",
		"changes are damaged": func(): who.tuning.changes = "{",
		"broken.toml:2": func(): who.tuning.load_toml(broken),
		"res://none.glb does not exist": func(): level.file = "res://none.glb",
		"port must be from 0 to 65535": func(): server.host(70000),
		"is not hosting": func(): server.add_bot(2),
		"multiplayer_peer": func(): server.host_multiplayer(),
		"key": func(): server.use_key("secret", "127.0.0.1:1"),
		"token": func(): client.join_with_token("secret"),
		"has not joined": func(): client.send_message([1]),
	}
	for words in mistakes:
		mistakes[words].call()
		expect_error(words)
	await walk(who, 60)
	near(who.position.z, -5.7)


func test_a_tuning_whose_keys_disagree_leaves_the_last_one_in_force() -> void:
	ground()
	var who := character()
	await ticks(2)
	who.tuning.body_height = 0.5
	await ticks(5)
	expect_error("body.")
	near(who.get_height(), 1.8)


func test_a_position_that_is_too_far_is_refused() -> void:
	ground()
	var who := character()
	await ticks(2)
	who.position.x = 1e12
	await ticks(2)
	expect_error("position")
	near(who.position.x, 0)


func test_a_character_outside_the_tree_answers() -> void:
	var who := FreerunCharacter3D.new()
	check(not who.is_on_floor() and who.get_floor_node() == null and who.get_cue("fly") == 0)
	check(who.get_state_hash() == "" and who.get_contacts().is_empty())
	who.free()


func test_signals_may_free_what_is_in_play() -> void:
	var slab := ground()
	var area := box(Vector3(-9, 0, -9), Vector3(9, 3, 9), Area3D.new())
	var first := character()
	var second := character(Vector3(2, 0, 0))
	var third := character(Vector3(4, 0, 0))
	second.add_child(FreerunCamera3D.new())
	var purge := func(_volume, _area):
		for node in [second, area, slab]:
			node.free()
		first.queue_free()
	first.volume_entered.connect(purge)
	var exits := record(third.volume_exited)
	await ticks(30)
	check(not is_instance_valid(first) and third.position.y < -0.5)
	check(exits.size() == 1 and exits[0][1] == null, exits)


func test_a_hook_and_a_camera_outlive_what_they_held() -> void:
	ground()
	var wall := box(Vector3(-9, 0, -12), Vector3(9, 9, -10))
	var who := character(Vector3.ZERO, "swinger")
	var camera := FreerunCamera3D.new()
	camera.character = who.get_path()
	add_child(camera)
	who.set_button("grapple", true)
	await ticks(5)
	check(who.mode == "grapple")
	wall.free()
	await ticks(5)
	check(who.mode != "grapple")
	who.free()
	await ticks(5)


func test_a_reparented_character_goes_on() -> void:
	ground()
	var who := character()
	var other := Node3D.new()
	other.transform = Transform3D(Basis(Vector3.UP, 1), Vector3(5, 0, 0))
	add_child(other)
	await walk(who, 30)
	who.reparent(other)
	await walk(who, 30)
	near(who.global_position.distance_to(Vector3(0, 0, -5.7)), 0)
