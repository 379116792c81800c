extends "../case.gd"
## Each kind of shape and node is solid, where Godot has it.


## The height at which a character comes to rest, or -INF.
func rest_at(x: float, z: float) -> float:
	var who := character(Vector3(x, 6, z))
	await ticks(70)
	var height := who.position.y if who.is_on_floor() else -INF
	who.free()
	return height


func test_primitives_with_and_without_scale() -> void:
	var half_heights := {
		BoxShape3D: 0.5, SphereShape3D: 0.5, CapsuleShape3D: 1.0, CylinderShape3D: 1.0
	}
	for kind in half_heights:
		for size in [Vector3.ONE, Vector3(3, 3, 3), Vector3(4, 2, 3)]:
			var body := solid(kind.new())
			body.rotation.y = 0.7
			body.scale = size
			near(await rest_at(0, 0), half_heights[kind] * size.y)
			body.free()
			# Godot's own physics may object to an uneven scale.
			errors.assign(errors.filter(func(line): return "Jolt" not in line))


func test_a_world_boundary() -> void:
	var plane := WorldBoundaryShape3D.new()
	plane.plane = Plane(Vector3.UP, 2)
	solid(plane, Vector3(0, -1, 0))
	near(await rest_at(300, -200), 1)


func test_a_height_map_is_where_a_ray_finds_it() -> void:
	var map := HeightMapShape3D.new()
	map.map_width = 4
	map.map_depth = 3
	map.map_data = [0, 0.1, 0.3, 0.2, 0.2, 0.5, 0.4, 0.1, 0.1, 0.2, 0.9, 0.3]
	solid(map, Vector3(1, 1, 0)).scale = Vector3(4, 4, 4)
	for spot in [Vector2(-3.5, -3), Vector2(0, 1), Vector2(2, 3), Vector2(5.5, -1)]:
		var height := await rest_at(spot.x, spot.y)
		var top := Vector3(spot.x, 20, spot.y)
		var query := PhysicsRayQueryParameters3D.create(top, top + Vector3.DOWN * 40)
		var hit := get_world_3d().direct_space_state.intersect_ray(query)
		near(height, hit.position.y + RADIUS / hit.normal.y - RADIUS, 0.002)


func test_a_collision_polygon_and_a_flat_convex_shape() -> void:
	var polygon := CollisionPolygon3D.new()
	polygon.polygon = [Vector2(-2, 0), Vector2(-2, 1), Vector2(2, 1), Vector2(2, 0)]
	var body := StaticBody3D.new()
	body.add_child(polygon)
	add_child(body)
	near(await rest_at(1, 0), 1)
	var sheet := ConvexPolygonShape3D.new()
	sheet.points = [Vector3(-2, 0, -2), Vector3(2, 0, -2), Vector3(2, 0, 2), Vector3(-2, 0, 2)]
	solid(sheet, Vector3(9, 2, 0))
	near(await rest_at(9, 0), 2)


func test_csg_as_it_is_edited() -> void:
	var block := CSGBox3D.new()
	block.size = Vector3(10, 4, 10)
	block.use_collision = true
	add_child(block)
	near(await rest_at(0, 0), 2)
	var pit := CSGBox3D.new()
	pit.size = Vector3(3, 2, 3)
	pit.position.y = 2
	pit.operation = CSGShape3D.OPERATION_SUBTRACTION
	block.add_child(pit)
	near(await rest_at(0, 0), 1)
	block.use_collision = false
	check(await rest_at(0, 0) == -INF)


func test_a_grid_map_as_cells_come_and_go() -> void:
	var slab := BoxShape3D.new()
	slab.size = Vector3(2, 1, 2)
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [slab, Transform3D(Basis(), Vector3(0, -0.5, 0))])
	grid.set_cell_item(Vector3i(-1, 0, 0), 0)
	var upside_down := grid.get_orthogonal_index_from_basis(Basis(Vector3.RIGHT, PI))
	grid.set_cell_item(Vector3i(2, 0, 0), 0, upside_down)
	add_child(grid)
	near(await rest_at(-1, 1), 1)
	near(await rest_at(5, 1), 2)
	grid.set_cell_item(Vector3i(-1, 0, 0), GridMap.INVALID_CELL_ITEM)
	grid.set_cell_item(Vector3i(-1, -1, 0), 0)
	near(await rest_at(-1, 1), -1)


func test_an_unusable_shape_gets_one_warning_with_its_node() -> void:
	ground()
	var body := StaticBody3D.new()
	body.name = "Antenna"
	solid(SeparationRayShape3D.new(), Vector3.ZERO, body)
	near(await rest_at(0, 0), 0)
	expect_error("Antenna: the SeparationRayShape3D of Shape")
