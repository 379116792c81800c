extends "../case.gd"
## Moves written in GDScript.

const Pound := preload("../pound.gd")


class Modifier:
	extends FreerunMove
	var action: Callable

	func _init(given: Callable) -> void:
		move_name = "modifier"
		action = given

	func _prepare(step: FreerunStep) -> void:
		action.call(step)


func test_a_mode_moves_remembers_and_signals() -> void:
	check(FreerunMove.install([Pound.new()]) == OK)
	ground()
	var who := character(Vector3(0, 9.9, 0))
	var other := character(Vector3(5, 0, 0))
	var events := record(who.move_event)
	who.set_memory("pounds", 4)
	who.tap_button("pound")
	await ticks(19)
	check(who.mode == "pound")
	near(who.position.y, 0.4)
	await ticks(1)
	check(who.mode == "walk" and events == [[&"thud", 5.0]], events)
	check(who.get_memory("pounds") == 5 and other.get_memory("pounds") == 0)


func test_a_modifier_senses_and_applies_effects() -> void:
	var jet := func(step: FreerunStep):
		if step.cast_ray(Vector3.UP, Vector3.FORWARD * 5).get("distance") == 2:
			step.apply_effect("force", ["jet", step.up * 6, step.delta])
	FreerunMove.install([Modifier.new(jet)])
	box(Vector3(-9, -50, -3), Vector3(9, 50, -2))
	var who := character()
	who.set_gravity(Vector3.ZERO)
	await ticks(60)
	near(who.velocity.y, 6)


func test_a_move_may_free_and_add_nodes() -> void:
	var slab := ground()
	var victims := [character(), character(), slab]
	var vandal := func(_step):
		if not victims.is_empty():
			for victim in victims:
				victim.free()
			victims.clear()
			character().name = "Heir"
	FreerunMove.install([Modifier.new(vandal)])
	await ticks(30)
	check(get_node("Heir").position.y < -1)


func test_mistakes_in_moves() -> void:
	FreerunStep.new().travel(Vector3.UP)
	expect_error("only while its move is running")
	check(FreerunMove.install([self]) != OK)
	expect_error("install takes FreerunMove objects")
	check(FreerunMove.install([Pound.new(), Pound.new()]) != OK)
	expect_error("is declared twice")
	var who := character()
	var mistakes := {
		"displacement must be finite": func(step): step.travel(Vector3.INF),
		'memory "fuel" is unknown': func(step): step.get_memory("fuel"),
		"takes 3 numbers, not 1": func(step): step.apply_effect("impulse", [1]),
		"reach must be from 0 to 10": func(step): step.get_nearby(NAN),
		"cannot be used from within a move": func(_step): who.freeze(1),
		"cannot be changed from within a move": func(_step): FreerunMove.install([]),
		"Nonexistent function 'fly'": func(step): step.fly(),
	}
	for words in mistakes:
		FreerunMove.install([Modifier.new(mistakes[words])])
		await ticks(1)
		expect_error(words)
	check(who.velocity.y < 0)
