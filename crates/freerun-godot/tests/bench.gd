extends SceneTree
## Freerun beside CharacterBody3D, on the same bodies and with the same orders.
##
##     godot --headless --fixed-fps 60 -s bench.gd -- LEVEL[@X,Y,Z]...
##
## It prints the processor time of whole frames on Linux, per character, less that of frames with
## no character. So scripts, the binding and Godot's physics step all count.

const WALKERS := 16
const TICKS := 1200
const ROUNDS := 3
const SPEED := 6.0

var lowest: float
## For each tick, the [walker, yaw, jump] of those whose orders change.
var orders := []


class Rival:
	extends CharacterBody3D
	var heading := Vector3.FORWARD
	var jump := false

	func _init() -> void:
		var holder := CollisionShape3D.new()
		holder.shape = CapsuleShape3D.new()
		holder.shape.radius = 0.35
		holder.shape.height = 1.8
		holder.position.y = 0.9
		add_child(holder)
		floor_snap_length = 0.4

	func _physics_process(delta: float) -> void:
		var level := Vector3(velocity.x, 0, velocity.z)
		level = level.move_toward(heading * SPEED, (60 if is_on_floor() else 15) * delta)
		velocity = level + Vector3.UP * (7.0 if jump and is_on_floor() else velocity.y - 20 * delta)
		move_and_slide()


func _initialize() -> void:
	draw_orders()
	print("| Level | Freerun, µs | CharacterBody3D, µs | Ratio | Speeds, m/s | On the floor |")
	print("|---|---|---|---|---|---|")
	for argument in OS.get_cmdline_user_args():
		await process_frame
		var scene := build(argument)
		var best := {}
		for turn in ROUNDS:
			for kind in ["nobody", "freerun", "rival"]:
				var result := await run(kind)
				if kind not in best or result.time < best[kind].time:
					best[kind] = result
		report(argument.get_slice("@", 0).get_file(), best)
		scene.free()
	quit()


func draw_orders() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for tick in TICKS:
		orders.append([])
	for walker in WALKERS:
		var yaw := 0.0
		var turn_at := 0
		var jump_at := random.randi_range(30, 240)
		for tick in TICKS:
			var turns := tick == turn_at
			if turns:
				yaw = random.randf_range(-PI, PI)
				turn_at += random.randi_range(30, 120)
			if turns or tick in [jump_at, jump_at + 1]:
				orders[tick].append([walker, yaw, tick == jump_at])
			if tick > jump_at:
				jump_at += random.randi_range(120, 360)


## The level's parts as ordinary static bodies, with the spawn point at the origin.
func build(argument: String) -> Node3D:
	var level := FreerunLevel3D.new()
	level.draw_parts = false
	level.file = argument.get_slice("@", 0)
	var given := argument.get_slice("@", 1).split_floats(",")
	var origin: Vector3 = level.get_spawns()[0].origin
	if "@" in argument:
		origin = Vector3(given[0], given[1], given[2])
	var scene := Node3D.new()
	lowest = 0
	for body in level.get_child(0, true).get_children():
		if body.get_child_count() > 0:
			body.position -= origin
			body.reparent(scene, false)
			for corner in body.get_child(0).shape.get_faces():
				lowest = minf(lowest, (body.transform * corner).y)
	level.free()
	root.add_child(scene)
	return scene


func add_walkers(kind: String) -> Array:
	var tuning := FreerunTuning.new()
	tuning.preset = "platformer"
	var walkers := []
	for index in 0 if kind == "nobody" else WALKERS:
		var walker: Node3D = Rival.new() if kind == "rival" else FreerunCharacter3D.new()
		walker.collision_layer = 2
		if kind == "freerun":
			walker.tuning = tuning
			walker.use_input_map = false
			walker.move = Vector2(0, 1)
		root.add_child(walker)
		walkers.append(walker)
	return walkers


func run(kind: String) -> Dictionary:
	var walkers := add_walkers(kind)
	for tick in 3:
		await physics_frame
	var result := {"speed": 0.0, "grounded": 0.0}
	var start := processor_time()
	for tick in TICKS:
		for order in [] if walkers.is_empty() else orders[tick]:
			if kind == "rival":
				walkers[order[0]].heading = Vector3.FORWARD.rotated(Vector3.UP, order[1])
				walkers[order[0]].jump = order[2]
			else:
				walkers[order[0]].yaw = order[1]
				walkers[order[0]].set_button("jump", order[2])
		await physics_frame
		for walker in walkers if tick % 30 == 0 else []:
			result.speed += (walker.velocity * Vector3(1, 0, 1)).length() * 30 / TICKS / WALKERS
			result.grounded += float(walker.is_on_floor()) * 3000 / TICKS / WALKERS
			if walker.position.y < lowest - 5:
				walker.position = Vector3.ZERO
				walker.velocity = Vector3.ZERO
	result.time = (processor_time() - start) / 1000.0 / TICKS / WALKERS
	for walker in walkers:
		walker.free()
	return result


## Nanoseconds for which this thread has run. Sleeping brings the count up to date.
func processor_time() -> int:
	OS.delay_usec(1)
	return int(
		FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line().split(" ")[0]
	)


func report(level: String, best: Dictionary) -> void:
	var ours: float = best.freerun.time - best.nobody.time
	var theirs: float = best.rival.time - best.nobody.time
	var times := "%.1f | %.0f | %.0f" % [ours, theirs, theirs / ours]
	var speeds := "%.1f, %.1f" % [best.freerun.speed, best.rival.speed]
	var grounded := "%.0f%%, %.0f%%" % [best.freerun.grounded, best.rival.grounded]
	print("| %s | %s | %s | %s |" % [level, times, speeds, grounded])
