extends FreerunCharacter3D
## Poses a figure and draws the rope. The movement needs no script.

@onready var body: Node3D = $Figure/Body
@onready var rope: ImmediateMesh = $Rope.mesh


func _process(_delta: float) -> void:
	body.visible = not is_local() or $Camera.third_person
	body.scale.y = lerpf(1, 0.55, get_cue("crouch"))
	body.rotation.z = 0.35 * (get_cue("wall_right") - get_cue("wall_left"))
	rope.clear_surfaces()
	var points := get_rope_points()
	if not points.is_empty():
		rope.surface_begin(Mesh.PRIMITIVE_LINE_STRIP)
		for point in points:
			rope.surface_add_vertex(point)
		rope.surface_end()


func _unhandled_key_input(event: InputEvent) -> void:
	if is_local() and event.is_pressed() and not event.is_echo() and event.keycode == KEY_V:
		$Camera.third_person = not $Camera.third_person
