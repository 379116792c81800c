extends Node3D
## What the tests share. Characters face -Z, and are 0.35 m in radius and 1.8 m tall.

const RADIUS := 0.35

## The errors and warnings that Godot has logged, less those that were expected.
var errors: Array[String]
var checks := 0


func check(holds: bool, what: Variant = "") -> void:
	checks += 1
	if not holds:
		push_error("check failed: %s" % [what])


func near(actual: float, expected: float, tolerance := 0.001) -> void:
	check(absf(actual - expected) <= tolerance, "%s is not %s" % [actual, expected])


## Checks that Godot has logged exactly one error or warning since the last, with these words in it.
func expect_error(words: String) -> void:
	var logged := errors.duplicate()
	var as_expected: bool = logged.size() == 1 and words in logged[0]
	if as_expected:
		errors.clear()
	check(as_expected, "expected '%s', got %s" % [words, logged])


func ticks(count: int) -> void:
	for tick in count:
		await get_tree().physics_frame


## Where the character is after each tick, in all of which it must be on the floor.
func walk(who: FreerunCharacter3D, count: int) -> Array[Vector3]:
	var path: Array[Vector3] = []
	var grounded := true
	who.move = Vector2(0, 1)
	for tick in count:
		await ticks(1)
		path.append(who.position)
		grounded = grounded and who.is_on_floor()
	check(grounded, "it left the floor")
	return path


func tuning(preset := "platformer") -> FreerunTuning:
	var made := FreerunTuning.new()
	made.preset = preset
	return made


func character(at := Vector3.ZERO, preset := "platformer") -> FreerunCharacter3D:
	var made := FreerunCharacter3D.new()
	made.tuning = tuning(preset)
	made.position = at
	add_child(made)
	return made


## Gives a body or an area a shape, and adds it to the scene.
func solid(shape: Shape3D, at := Vector3.ZERO, body: Node3D = null, parent: Node = self) -> Node3D:
	if body == null:
		body = StaticBody3D.new()
	var holder := CollisionShape3D.new()
	holder.name = "Shape"
	holder.shape = shape
	body.add_child(holder)
	body.position = at
	parent.add_child(body, true)
	return body


func box(low: Vector3, high: Vector3, body: Node3D = null, parent: Node = self) -> Node3D:
	var shape := BoxShape3D.new()
	shape.size = high - low
	return solid(shape, (low + high) / 2, body, parent)


func ground(parent: Node = self) -> Node3D:
	return box(Vector3(-50, -1, -50), Vector3(50, 0, 50), null, parent)


## A mesh 40 m wide that follows points of (distance ahead, height).
func profile(points: Array[Vector2]) -> Node3D:
	var faces := PackedVector3Array()
	for index in points.size() - 1:
		var from := Vector3(-20, points[index].y, -points[index].x)
		var to := Vector3(-20, points[index + 1].y, -points[index + 1].x)
		var across := Vector3(40, 0, 0)
		faces.append_array([from, to, to + across, from, to + across, from + across])
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	return solid(shape)


## Records each emission of a signal as the list of its arguments.
func record(source: Signal) -> Array:
	var heard := []
	source.connect(func(...arguments): heard.append(arguments))
	return heard


func write(path: String, text: String) -> String:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path
