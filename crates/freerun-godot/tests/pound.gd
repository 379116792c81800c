extends FreerunMove
## Drops at 30 m/s, and counts its landings.


func _init() -> void:
	move_name = "pound"
	before = "wingsuit"
	buttons = ["pound"]
	memory = {"pounds": 0}
	shown = ["pounds"]


func _should_start(step: FreerunStep) -> String:
	return "pressed" if step.is_just_pressed("pound") and not step.is_on_floor() else ""


func _advance(step: FreerunStep) -> String:
	step.velocity = step.up * -30
	step.travel(step.velocity * step.delta)
	if not step.is_on_floor():
		return ""
	step.set_memory("pounds", step.get_memory("pounds") + 1)
	step.emit_event("thud", step.get_memory("pounds"))
	return "landed"
