extends "../case.gd"
## The node: its controls, effects, signals, cues and camera.


func test_a_jump_has_its_height_and_its_signals() -> void:
	ground()
	var who := character()
	await ticks(2)
	var heard := [who.took_off, who.apex_reached, who.landed].map(record)
	who.set_button("jump", true)
	await ticks(21)
	near(who.position.y, 1.2)
	check(who.mode == "air" and not who.is_on_floor())
	check(who.get_cue("air") == 1)
	await ticks(15)
	near(who.get_cues().airborne, 1)
	await ticks(30)
	check(heard.map(len) == [1, 1, 1] and heard[0][0] == [&"jump"], heard)
	near(who.get_cue("walk"), 1)


func test_the_input_map_drives_only_those_that_follow_it() -> void:
	ground()
	var player := character()
	var other := character(Vector3(0, 0, 5))
	other.use_input_map = false
	await ticks(2)
	var jumps := record(player.took_off)
	Input.action_press("move_right")
	Input.action_press("sprint")
	await ticks(30)
	near(player.velocity.x, 9)
	Input.action_press("jump")
	Input.action_release("jump")
	await ticks(60)
	check(jumps.size() == 1, jumps)
	player.use_input_map = false
	await ticks(30)
	Input.action_release("move_right")
	Input.action_release("sprint")
	near(player.velocity.x, 0)
	near(other.position.x, 0)


func test_moving_and_turning_the_node() -> void:
	ground()
	var who := FreerunCharacter3D.new()
	who.rotation.y = PI / 2
	add_child(who)
	await walk(who, 60)
	near(who.position.x, -5.7)
	var teleports := record(who.teleported)
	who.position = Vector3(0, 0, 10)
	who.rotate_y(PI / 2)
	await walk(who, 60)
	near(who.position.distance_to(Vector3(0, 0, 15.7)), 0)
	check(teleports.size() == 1)
	who.look_along(Vector3(1, 1, 0))
	near(who.yaw, -PI / 2)
	near(who.pitch, PI / 4)


func test_effects() -> void:
	var who := character()
	who.set_gravity(Vector3.ZERO)
	who.velocity.x = 2
	who.apply_impulse(Vector3(1, 0, 0))
	near(who.velocity.x, 3)
	await ticks(60)
	near(who.position.x, 3)
	who.teleport(Vector3.ZERO, Vector3.RIGHT)
	who.apply_force("wind", Vector3(0, 0, 4), 0.5)
	await ticks(60)
	near(who.velocity.z, 2)
	near(who.get_look_direction().x, 1)
	who.freeze(1)
	var frozen := who.position
	await ticks(30)
	check(who.position == frozen)


func test_profiles_loadouts_and_withheld_moves() -> void:
	ground()
	var who := character(Vector3.ZERO, "default")
	who.tuning.set_value("profile.heavy.walk.speed", 4)
	who.set_profile("heavy")
	who.scale_speed("mud", 0.5, 9)
	who.set_loadout(["stim"])
	who.set_move_allowed("jump", false)
	var refusals := record(who.move_refused)
	who.tap_button("blink")
	who.tap_button("jump")
	await walk(who, 30)
	near(who.velocity.z, -2)
	check([&"blink", &"loadout"] in refusals, refusals)


func test_pausing_stops_it() -> void:
	ground()
	var who := character()
	await walk(who, 30)
	get_tree().paused = true
	await ticks(30)
	get_tree().paused = false
	await walk(who, 30)
	near(who.position.z, -5.7)


func test_a_script_that_extends_it_keeps_it_moving() -> void:
	var script := GDScript.new()
	script.source_code = """extends FreerunCharacter3D
func _enter_tree(): pass
func _physics_process(_delta): move = Vector2(0, 1)
"""
	script.reload()
	ground()
	var who: FreerunCharacter3D = script.new()
	add_child(who)
	await ticks(60)
	near(who.position.z, -5.7)


func test_the_camera_and_the_figure_are_smooth_between_ticks() -> void:
	Engine.physics_ticks_per_second = 20
	ground()
	var who := character()
	var camera := FreerunCamera3D.new()
	var figure := Node3D.new()
	who.add_child(camera)
	who.add_child(figure)
	who.figure = who.get_path_to(figure)
	await walk(who, 20)
	await get_tree().process_frame
	for frame in 12:
		var before := camera.global_position.z
		await get_tree().process_frame
		near(before - camera.global_position.z, 6.0 / 60, 0.002)
		near(figure.global_position.z, camera.global_position.z)
	near(camera.global_position.y, who.get_cue("eye_height"))


func test_the_third_person_camera_stays_out_of_walls() -> void:
	ground()
	var who := character()
	var camera := FreerunCamera3D.new()
	camera.third_person = true
	who.add_child(camera)
	await ticks(10)
	near(camera.global_position.z, 4)
	box(Vector3(-9, 0, 2), Vector3(9, 9, 3))
	await ticks(2)
	near(camera.global_position.z, 1.8)


func test_a_scenario_ends_with_the_hash_that_the_command_gives() -> void:
	var script := [
		[0, [0, 1], ["sprint"]],
		[-4, [0, 1], ["sprint", "crouch"]],
		[30, [0.5, 0.5], ["jump"]],
		[30, [0, 1], ["blink", "glide"]],
		[-120, [-1, 0], ["grapple", "stim"]],
	]
	var text := "level = 'course'\nduration = 5\nstart.position = [0, 1, 0]\n"
	for second in script.size():
		text += "[[input]]\nat = %d\nyaw = %s\nmove = %s\nhold = %s\n" % ([second] + script[second])
	var path := ProjectSettings.globalize_path(write("user://scenario.toml", text))
	var output := []
	OS.execute(OS.get_environment("FREERUN"), ["sim", path, "--json"], output, true)
	var summary: Dictionary = JSON.parse_string(output[0])

	var level := FreerunLevel3D.new()
	level.file = "course"
	add_child(level)
	var who := character(Vector3(0, 1, 0), "default")
	who.collision_mask = 0xFFFFFFFF
	for second in script:
		who.yaw = deg_to_rad(second[0])
		who.move = Vector2(second[1][0], second[1][1])
		for button in ["sprint", "crouch", "jump", "blink", "glide", "grapple", "stim"]:
			who.set_button(button, button in second[2])
		await ticks(60)
	check(summary.distance > 20 and who.get_state_hash() == summary.hash, [who.position, summary])
