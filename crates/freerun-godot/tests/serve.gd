extends SceneTree
## A dedicated server for a scene with a floor, on the port that follows `--`.


func _initialize() -> void:
	var scene := preload("case.gd").new()
	var server := FreerunServer.new()
	scene.name = "Level"
	scene.add_child(server)
	scene.ground()
	root.add_child(scene)
	await process_frame
	server.host(int(OS.get_cmdline_user_args()[0]))
	server.player_left.connect(func(_id, _reason): quit())
	create_timer(120).timeout.connect(quit)
