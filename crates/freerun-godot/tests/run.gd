extends SceneTree
## Runs each `test_` method of each script in cases/, in a scene of its own.
##
##     godot --headless --fixed-fps 60 -s run.gd -- [WORD]
##
## With a word, only the tests whose file or name has it. Any error or warning that a test did not
## expect fails it. The variables GODOT and FREERUN name those two programs.


class Log:
	extends Logger
	var lines: Array[String] = []

	func _log_error(_function, _file, _line, code, rationale, _notify, _type, _traces) -> void:
		lines.append(code + " " + rationale)


func _initialize() -> void:
	var errors := Log.new()
	OS.add_logger(errors)
	var word := "".join(OS.get_cmdline_user_args())
	var passed := 0
	var failed: Array[String] = []
	for file in DirAccess.get_files_at("res://cases"):
		if file.get_extension() != "gd":
			continue
		var script: GDScript = load("res://cases/" + file)
		if not script.can_instantiate():
			failed.append(file)
			continue
		for method in script.get_script_method_list():
			var title: String = file + " " + method.name
			if not method.name.begins_with("test_") or not (word.is_empty() or word in title):
				continue
			if await _passes(script, method.name, errors):
				passed += 1
				print("ok      ", title)
			else:
				failed.append(title)
				print("FAILED  ", title)
	print("%d passed, %d failed %s" % [passed, failed.size(), failed])
	OS.remove_logger(errors)
	quit(0 if passed > 0 and failed.is_empty() else 1)


func _passes(script: GDScript, method: String, errors: Log) -> bool:
	errors.lines.clear()
	FreerunMove.install([])
	await physics_frame
	await physics_frame
	var case: Node = script.new()
	case.errors = errors.lines
	root.add_child(case)
	await case.call(method)
	var checks: int = case.checks
	case.free()
	await physics_frame
	paused = false
	Engine.physics_ticks_per_second = 60
	return checks > 0 and errors.lines.is_empty()
