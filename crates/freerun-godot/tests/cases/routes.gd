extends "../case.gd"
## Routes between two islands with a gap of 3 m.

const GOAL := Vector3(0, 0, -7)

var routes := FreerunRoutes.new()


func _ready() -> void:
	box(Vector3(-2, -1, -2), Vector3(2, 0, 2))
	box(Vector3(-2, -1, -9), Vector3(2, 0, -5))
	routes.tuning = tuning()
	add_child(routes)


func bake() -> void:
	check(routes.bake() == OK)
	var ends := record(routes.baked)
	while ends.is_empty():
		OS.delay_msec(5)
		await ticks(1)


func test_a_character_and_a_servers_bot_jump_the_gap() -> void:
	FreerunMove.install([preload("../pound.gd").new()])
	await bake()
	var route := routes.get_route(Vector3.ZERO, GOAL)
	check("jump" in route.moves and route.seconds > 7.0 / 9, route)
	check(routes.get_route(Vector3.ZERO, Vector3(50, 0, 0)).is_empty())
	var server := FreerunServer.new()
	server.tuning = routes.tuning
	add_child(server)
	server.host(0)
	server.add_bot(5)
	await ticks(5)
	for who in [character(), server.get_character(5)]:
		var arrivals := record(who.arrived)
		who.travel_to(routes, GOAL)
		await ticks(240)
		near(who.position.distance_to(GOAL), 0, 0.5)
		check(who.get_travel_status() == "arrived" and arrivals.size() == 1, arrivals)


func test_the_cache_serves_until_the_level_changes() -> void:
	routes.cache_path = write("user://islands.routes", "damaged")
	await bake()
	var first := FileAccess.get_file_as_bytes(routes.cache_path)
	var places := routes.get_places()
	await bake()
	check(first.size() > 100 and routes.get_places() == places)
	box(Vector3(-2, -1, -5), Vector3(2, 0, -2))
	await bake()
	check(FileAccess.get_file_as_bytes(routes.cache_path) != first)
	check("jump" not in routes.get_route(Vector3.ZERO, GOAL).moves)


func test_routes_that_are_not_baked_say_so_and_may_be_freed() -> void:
	character().travel_to(routes, GOAL)
	expect_error("not baked")
	ground()
	routes.bake()
	await ticks(3)
	routes.free()
