extends FreerunMove
## A ground pound: straight down, and back up a little higher for each one in a row.

const SPEED := 30.0


func _init() -> void:
	move_name = "pound"
	before = "wingsuit"
	buttons = ["pound"]
	memory = {"combo": 0}


func _prepare(step: FreerunStep) -> void:
	if step.mode == "walk":
		step.set_memory("combo", 0)


func _should_start(step: FreerunStep) -> String:
	return "pressed" if step.is_just_pressed("pound") and not step.is_on_floor() else ""


func _advance(step: FreerunStep) -> String:
	step.velocity = step.up * -SPEED
	step.travel(step.velocity * step.delta)
	if not step.is_on_floor():
		return ""
	var combo: float = minf(step.get_memory("combo") + 1, 3)
	step.set_memory("combo", combo)
	step.launch(step.up * (6 + 2 * combo))
	return "bounced"
