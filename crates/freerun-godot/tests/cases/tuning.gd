extends "../case.gd"
## The tuning resource.


func peak(with: FreerunTuning) -> float:
	var who := character()
	who.tuning = with
	await ticks(2)
	who.set_button("jump", true)
	await who.apex_reached
	var height := who.position.y
	who.queue_free()
	await ticks(1)
	return height


func test_every_key_is_one_property_that_takes_its_own_value() -> void:
	var made := tuning("parkour")
	var before := made.changes
	var hints := {}
	for property in made.get_property_list():
		if property.usage == PROPERTY_USAGE_EDITOR and not property.name.begins_with("resource"):
			check(property.name not in hints, property.name)
			hints[property.name] = property.hint_string
			if property.type not in [TYPE_OBJECT, TYPE_CALLABLE]:
				made.set(property.name, made.get(property.name))
	check(hints.size() > 100 and made.changes == before, made.changes)
	check(hints.walk_speed == "0,300,0.001,suffix:m/s" and hints.air_model == "steer,quake")
	check(made.body_radius == 0.35 and made.property_get_revert("walk_speed") == made.walk_speed)


func test_a_change_reaches_a_character_at_once() -> void:
	ground()
	var who := character()
	await walk(who, 30)
	who.tuning.walk_speed = 3
	await walk(who, 30)
	near(who.velocity.z, -3)


func test_a_curve_is_edited_as_a_godot_curve() -> void:
	ground()
	var made := tuning()
	var curve: Curve = made.jump_curve
	near(curve.sample(0.35), 1.2)
	near(await peak(made), 1.2)
	curve.max_value = 3
	curve.set_point_value(1, 2)
	near(await peak(made), 2)
	made.jump_curve = null
	near(await peak(made), 1.2)


func test_a_saved_resource_keeps_what_differs_from_its_preset() -> void:
	var made := tuning("runner")
	check(made.walk_speed != 6)
	made.walk_speed = 6
	made.set_value("profile.heavy.body.radius", 0.5)
	made.jump_curve.set_point_value(1, 1.4)
	check(ResourceSaver.save(made, "user://saved.tres") == OK)
	ResourceLoader.load_threaded_request("user://saved.tres")
	for copy in [ResourceLoader.load_threaded_get("user://saved.tres"), made.duplicate()]:
		check(copy != made and copy.preset == "runner" and copy.walk_speed == 6)
		check(copy.get_value("profile.heavy.body.radius") == 0.5)
		near(copy.jump_curve.sample(0.35), 1.4)


func test_toml_both_ways() -> void:
	write("user://base.toml", "preset = 'glider'\nwalk.sprint_speed = 11\n")
	var path := write("user://mine.toml", "# Mine.\npreset = 'base.toml'\n[walk]\nspeed = 7\n")
	var made := FreerunTuning.new()
	check(made.load_toml(path) == OK)
	check(made.walk_speed == 7 and made.walk_sprint_speed == 11 and made.wingsuit_enabled)
	made.air_model = "quake"
	made.jump_curve.set_point_value(1, 1.4)
	check(made.save_toml(path) == OK)
	check(FileAccess.get_file_as_string(path).begins_with("# Mine."))
	var arguments := ["check", ProjectSettings.globalize_path(path)]
	check(OS.execute(OS.get_environment("FREERUN"), arguments) == 0)
	var again := FreerunTuning.new()
	again.load_toml(path)
	check(again.air_model == "quake" and again.walk_sprint_speed == 11)
	near(again.jump_curve.sample(0.2), made.jump_curve.sample(0.2))
