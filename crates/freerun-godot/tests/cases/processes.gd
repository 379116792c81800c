extends "../case.gd"
## A client against a server in another process, in real time.

## A loaded machine can stall a process until inputs are lost, which causes a correction.
const ATTEMPTS := 4

var due := 0


## Holds the fixed frames of the test run to the clock.
func _process(_delta: float) -> void:
	due = maxi(due + 16667, Time.get_ticks_usec() - 100000)
	OS.delay_usec(maxi(0, due - Time.get_ticks_usec()))


func free_port() -> int:
	var socket := PacketPeerUDP.new()
	socket.bind(0, "127.0.0.1")
	var port := socket.get_local_port()
	socket.close()
	return port


## Whether a run with jumps, turns and a slide went far, with no correction.
func plays_cleanly(client: FreerunClient) -> bool:
	var mine := client.get_local_character()
	var before: int = client.get_stats().corrections
	var heard := [mine.took_off, mine.move_started].map(record)
	var distance := 0.0
	mine.move = Vector2(0, 1)
	mine.set_button("sprint", true)
	for tick in 180:
		mine.yaw += 0.03
		mine.set_button("jump", tick % 90 == 10)
		mine.set_button("crouch", tick > 160)
		await ticks(1)
		distance += mine.velocity.length() / 60
	mine.move = Vector2.ZERO
	await ticks(30)
	return distance > 15 and not heard[0].is_empty() and client.get_stats().corrections == before


func play_against(program: String, arguments: Array, port: int) -> void:
	var process := OS.create_process(OS.get_environment(program), arguments)
	var client := FreerunClient.new()
	client.simulated_lag = 100
	add_child(client)
	for tick in 3600:
		# The server may take longer to start than a client waits.
		if tick % 300 == 0 and client.get_player_id() == 0:
			client.leave()
			client.join("127.0.0.1", port)
		await ticks(1)
		if client.get_local_character() != null:
			break
	var is_clean := false
	for attempt in ATTEMPTS:
		await ticks(60)
		is_clean = client.get_local_character() != null and await plays_cleanly(client)
		if is_clean:
			break
	check(is_clean and client.get_stats().round_trip > 0.09, client.get_stats())
	client.leave()
	if OS.is_process_running(process):
		OS.kill(process)


func test_joining_freerun_serve_with_a_level_file() -> void:
	var level := FreerunLevel3D.new()
	var corners := "v -40 0 -40\nv -40 0 40\nv 40 1 40\nv 40 0 -40\n"
	level.file = write("user://field.obj", corners + "f 1 2 3 4\n")
	add_child(level)
	var port := free_port()
	var file := ProjectSettings.globalize_path(level.file)
	var listen := "--listen=127.0.0.1:%d" % port
	await play_against("FREERUN", ["serve", file, listen, "--late-inputs", "--seconds=120"], port)


func test_joining_another_godot() -> void:
	name = "Level"
	ground()
	var port := free_port()
	var project := ProjectSettings.globalize_path("res://")
	await play_against(
		"GODOT", ["--headless", "--path", project, "-s", "serve.gd", "--", port], port
	)
