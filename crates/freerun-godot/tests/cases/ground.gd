extends "../case.gd"
## The kinds of ground that controllers get wrong, made of Godot's own shapes.
##
## Walking is 6 m/s, reached at 60 m/s², so after t seconds a character has gone 6 t - 0.3 m.


func keeps_speed(path: Array[Vector3], tolerance := 0.01) -> void:
	var worst := 0.0
	for index in range(10, path.size()):
		var step := path[index] - path[index - 1]
		worst = maxf(worst, absf(Vector2(step.x, step.z).length() * 60 - 6))
	near(worst, 0, tolerance)


func slope(degrees: float) -> Node3D:
	var top := Vector2(2, 0) + Vector2.from_angle(deg_to_rad(degrees)) * 30
	return profile([Vector2(-9, 0), Vector2(2, 0), top])


func test_starting_and_stopping_at_any_tick_rate() -> void:
	ground()
	for rate in [30, 60, 120]:
		Engine.physics_ticks_per_second = rate
		var who := character()
		await walk(who, rate)
		near(who.position.z, -5.7)
		near(who.velocity.z, -6)
		who.move = Vector2.ZERO
		await ticks(rate)
		near(who.position.z, -6)
		who.free()


func test_seams_between_boxes_are_not_felt() -> void:
	for x in range(-9, 2):
		for z in range(-13, 2):
			box(Vector3(x, -1, z), Vector3(x + 1, 0, z + 1))
	var who := character()
	who.yaw = deg_to_rad(17)
	keeps_speed(await walk(who, 120))
	near(who.position.y, 0, 0.0001)


func test_seams_in_a_wall_do_not_slow_a_slide_along_it() -> void:
	ground()
	for z in range(-14, 2):
		box(Vector3(RADIUS, 0, z), Vector3(2, 3, z + 1))
	var who := character()
	who.yaw = deg_to_rad(-30)
	await walk(who, 120)
	near(who.velocity.z, -6 * cos(deg_to_rad(30)), 0.03)
	check(who.is_on_wall() and who.get_wall_normal().is_equal_approx(Vector3.LEFT))


func test_the_ends_of_a_convex_ramp_cost_no_speed() -> void:
	ground()
	var ramp := ConvexPolygonShape3D.new()
	var points := PackedVector3Array()
	for x in [-3, 3]:
		for corner in [Vector2(2, 0), Vector2(6, 2), Vector2(20, 2), Vector2(20, 0)]:
			points.append(Vector3(x, corner.y, -corner.x))
	ramp.points = points
	solid(ramp)
	var who := character()
	keeps_speed(await walk(who, 100))
	near(who.position.y, 2)


func test_a_sharp_corner_holds_it_still_and_lets_it_go() -> void:
	ground()
	for side in [-1, 1]:
		var wall := box(Vector3(-0.5, 0, -9), Vector3(0.5, 3, 9))
		wall.rotation.y = side * deg_to_rad(20)
		wall.position = Vector3(0, 1.5, -6) + wall.basis.x * 0.5 * side
	var who := character()
	var path := await walk(who, 150)
	near(path[-1].distance_to(path[-30]), 0, 0.0001)
	near(who.position.z, -6 + RADIUS / sin(deg_to_rad(20)), 0.002)
	who.yaw = PI
	await walk(who, 30)
	near(who.position.z, path[-1].z + 2.7, 0.01)


func test_standing_on_a_slope_does_not_drift() -> void:
	slope(44)
	var who := character(Vector3(0, 4.3, -6))
	await ticks(30)
	var landed := who.position
	await ticks(200)
	near(who.position.distance_to(landed), 0, 0.0001)
	near(who.get_floor_normal().angle_to(Vector3.UP), deg_to_rad(44))


func test_only_slopes_within_the_limit_are_climbed() -> void:
	for degrees in [44, 46, 85]:
		var hill := slope(degrees)
		var who := character()
		await walk(who, 120)
		check(who.position.y > 9 if degrees < 45 else who.position.y < 0.01, who.position)
		who.free()
		hill.free()


func test_jumping_at_a_steep_slope_gains_nothing() -> void:
	slope(50)
	var who := character()
	who.move = Vector2(0, 1)
	var peak := 0.0
	for jump in 80:
		who.tap_button("jump")
		await ticks(3)
		peak = maxf(peak, who.position.y)
	check(peak > 1 and peak < 1.25, peak)


func test_a_crest_is_followed() -> void:
	profile([Vector2(-9, 0), Vector2(2, 0), Vector2(6, 3.8), Vector2(10, 0), Vector2(30, 0)])
	keeps_speed(await walk(character(), 130))


func test_stairs_take_as_long_as_flat_ground_both_ways_and_far_out() -> void:
	for origin in [Vector3.ZERO, Vector3(4096, 0, 0)]:
		box(origin + Vector3(-3, -1, -9), origin + Vector3(3, 0, 3))
		for step in 10:
			box(origin + Vector3(-3, 0, -9), origin + Vector3(3, 0.2 * (step + 1), -2 - 0.3 * step))
		var who := character(origin)
		await walk(who, 60)
		near(who.position.z, -5.7)
		near(who.position.y, 2)
		who.move = Vector2.ZERO
		await ticks(30)
		who.yaw = PI
		keeps_speed(await walk(who, 60))
		near(who.position.y, 0)


func test_a_step_is_climbed_up_to_the_step_height_and_no_further() -> void:
	ground()
	for height in [0.4, 0.42]:
		var step := box(Vector3(-3, 0, -20), Vector3(3, height, -2))
		var who := character()
		await walk(who, 60)
		near(who.position.y, height if height <= 0.4 else 0.0)
		who.free()
		step.free()


func test_a_step_under_a_low_ceiling_blocks_like_a_wall() -> void:
	ground()
	box(Vector3(-9, 0, -9), Vector3(9, 0.3, -2))
	box(Vector3(-9, 1.9, -9), Vector3(9, 2, 9))
	var who := character()
	await walk(who, 60)
	check(who.position.z > -2 and who.position.y < 0.11, who.position)


func test_nothing_is_fast_enough_to_pass_through_a_sheet() -> void:
	profile([Vector2(-9, 0), Vector2(9, 0)])
	var who := character(Vector3(0, 3, 0))
	who.tuning.fall_terminal_speed = 1000
	who.velocity = Vector3(0, -1000, 0)
	await ticks(5)
	near(who.position.y, 0)


func test_a_character_placed_inside_a_wall_comes_out_with_no_speed() -> void:
	ground()
	box(Vector3(0, 0, -5), Vector3(2, 4, 5))
	var who := character(Vector3(0.2, 0, 0))
	await ticks(30)
	near(who.position.x, -RADIUS, 0.01)
	near(who.velocity.length(), 0)


func test_under_a_low_roof_it_stays_crouched() -> void:
	ground()
	box(Vector3(-9, 1.2, -6), Vector3(9, 2, -2))
	var who := character()
	who.set_button("crouch", true)
	await walk(who, 70)
	who.set_button("crouch", false)
	await walk(who, 20)
	near(who.get_height(), 1)
	await walk(who, 60)
	near(who.get_height(), 1.8)


func test_wedged_in_a_groove_it_stands_and_can_jump() -> void:
	var rim := 3 * tan(deg_to_rad(60))
	profile([Vector2(-3, rim), Vector2.ZERO, Vector2(3, rim)])
	var who := character(Vector3(0, 2, 0.3))
	await ticks(90)
	check(who.is_on_floor())
	near(who.position.y, RADIUS / cos(deg_to_rad(60)) - RADIUS)
	who.set_button("jump", true)
	await ticks(21)
	near(who.position.y, RADIUS + 1.2, 0.003)


func test_a_thin_board_is_stepped_over() -> void:
	ground()
	profile([Vector2(2, 0), Vector2(2, 0.3)])
	var who := character()
	await walk(who, 60)
	near(who.position.z, -5.7)
