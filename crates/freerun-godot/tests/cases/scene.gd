extends "../case.gd"
## The scene as it changes, and Godot's physics meeting the character.


func test_layers_choose_what_is_solid() -> void:
	ground()
	var wall := box(Vector3(-9, 0, -3), Vector3(9, 3, -2))
	wall.collision_layer = 4
	var ghost := character()
	var blocked := character(Vector3(3, 0, 0))
	blocked.collision_mask = 5
	blocked.move = Vector2(0, 1)
	await walk(ghost, 60)
	near(ghost.position.z, -5.7)
	near(blocked.position.z, -2 + RADIUS)
	wall.collision_layer = 2
	await ticks(30)
	check(blocked.position.z < -4)


func test_a_wall_that_is_touched_gives_way_at_once_in_a_large_scene() -> void:
	ground()
	for index in 300:
		box(Vector3(20, 0, index), Vector3(21, 1, index + 1))
	var wall := box(Vector3(-9, 0, -3), Vector3(9, 3, -2))
	var who := character()
	await walk(who, 40)
	wall.get_node("Shape").disabled = true
	await ticks(2)
	check(who.position.z < -2 + RADIUS - 0.01)


func test_shapes_come_change_and_go() -> void:
	var slab := ground()
	var who := character()
	await ticks(5)
	check(who.get_floor_node() == slab)
	slab.get_node("Shape").shape.size.y = 0.2
	await ticks(30)
	near(who.position.y, -0.4)
	box(Vector3(-9, -3, -9), Vector3(9, -2, 9))
	slab.queue_free()
	await ticks(60)
	near(who.position.y, -2)


func test_a_platform_carries_and_turns_its_rider() -> void:
	for kind in [AnimatableBody3D, StaticBody3D]:
		var deck := box(Vector3(-4, -1, -4), Vector3(4, 0, 4), kind.new())
		var who := character(Vector3(2, 0, 0))
		await ticks(5)
		for tick in range(1, 61):
			var turn := Basis(Vector3.UP, PI / 2 * tick / 60)
			deck.transform = Transform3D(turn, Vector3(0.05 * tick, -0.5 + 0.02 * tick, 0))
			await ticks(1)
		await ticks(5)
		near(who.position.distance_to(Vector3(3, 1.2, -2)), 0, 0.005)
		near(who.rotation.y, PI / 2, 0.005)
		who.free()
		deck.free()


func test_metadata_and_constant_velocity_set_the_surface() -> void:
	var group := Node3D.new()
	group.set_meta("extras", {"surface_tag": 7.0})
	add_child(group)
	var belt := ground(group)
	belt.rotation.y = 1
	belt.constant_linear_velocity = Vector3(2, 0, 0)
	var who := character()
	await ticks(30)
	check(who.get_floor_tag() == 7)
	near(who.get_platform_velocity().distance_to(Vector3(2, 0, 0)), 0)
	var launches := record(who.took_off)
	belt.set_meta("launch", Vector3(0, 10, 0))
	await ticks(3)
	check(launches == [[&"launch_pad"]], launches)
	belt.set_meta("no_mantle", "yes")
	await ticks(10)
	expect_error("`no_mantle` is ignored: it must be a bool")


func test_metadata_forbids_the_grapple_and_hides_a_body() -> void:
	ground()
	var wall := box(Vector3(-9, 0, -12), Vector3(9, 9, -10))
	var hidden := StaticBody3D.new()
	hidden.set_meta("freerun_ignore", true)
	box(Vector3(-9, 0, -4), Vector3(9, 9, -3), hidden)
	var who := character(Vector3.ZERO, "swinger")
	wall.set_meta("no_grapple", true)
	who.set_button("grapple", true)
	await ticks(30)
	check(who.mode == "walk")
	wall.set_meta("no_grapple", false)
	who.set_button("grapple", false)
	await ticks(60)
	who.set_button("grapple", true)
	await ticks(3)
	near(who.get_rope_points()[-1].z, -10)


func test_an_area_is_a_volume_and_notices_the_character() -> void:
	ground()
	var goal: Area3D = box(Vector3(-2, 1, -4), Vector3(2, 3, -2), Area3D.new())
	goal.name = "Goal"
	var who := character()
	var heard := [who.volume_entered, who.volume_exited, goal.body_entered, goal.body_exited].map(
		record
	)
	await walk(who, 60)
	check(heard == [[[&"Goal", goal]], [[&"Goal", goal]], [[who]], [[who]]], heard)


func test_areas_give_gravity_and_water() -> void:
	var field: Area3D = box(Vector3(-5, -50, -5), Vector3(5, 50, 5), Area3D.new())
	field.gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	field.gravity_direction = Vector3.UP
	box(Vector3(15, -50, -5), Vector3(25, 50, 5), Area3D.new()).set_meta("water", true)
	var faller := character()
	var swimmer := character(Vector3(20, 0, 0), "parkour")
	await ticks(30)
	check(faller.velocity.y > 1 and faller.get_up_direction().is_equal_approx(Vector3.DOWN))
	check(swimmer.mode == "swim", swimmer.mode)


func test_a_path_is_a_rail() -> void:
	var path := Path3D.new()
	path.curve = Curve3D.new()
	path.curve.add_point(Vector3(0, 0, 5))
	path.curve.add_point(Vector3(0, -3, -40))
	path.set_meta("line", "rail")
	add_child(path)
	var who := character(Vector3(0, 1, 0), "parkour")
	who.velocity = Vector3(0, 0, -8)
	await ticks(45)
	check(who.mode == "rail", who.mode)


func test_a_ray_hits_the_capsule_as_it_stands_and_crouches() -> void:
	ground()
	var who := character(Vector3(3, 0, 0))
	var query := PhysicsRayQueryParameters3D.create(Vector3(3, 5, 0), Vector3(3, -5, 0))
	for height in [1.8, 1.0]:
		await ticks(5)
		var hit := get_world_3d().direct_space_state.intersect_ray(query)
		check(hit.collider == who and hit.rid == who.get_rid())
		near(hit.position.y, height, 0.02)
		who.set_button("crouch", true)


func test_it_pushes_a_light_crate_and_not_a_heavy_one() -> void:
	ground()
	for mass in [5, 5000]:
		var crate: RigidBody3D = box(Vector3(-1, 0, -4), Vector3(1, 1, -2), RigidBody3D.new())
		crate.mass = mass
		var who := character()
		who.move = Vector2(0, 1)
		await ticks(90)
		check(crate.position.z < -6 if mass == 5 else crate.position.z > -3.05, crate.position)
		check(who.position.z > crate.position.z + 1, who.position)
		who.free()
		crate.free()


func test_characters_block_each_other_if_the_tuning_says_so() -> void:
	ground()
	var walker := character()
	var other := character(Vector3(0, 0, -3))
	walker.tuning.body_others = "block"
	await walk(walker, 60)
	near(walker.position.z - other.position.z, 2 * RADIUS, 0.01)
