extends "../case.gd"
## A server and a client in one process, each in a world of its own, over loopback.

const Pound := preload("../pound.gd")

var server := FreerunServer.new()
var client := FreerunClient.new()


func _ready() -> void:
	for node in [server, client]:
		var viewport := SubViewport.new()
		viewport.own_world_3d = true
		add_child(viewport, true)
		ground(viewport)
		viewport.add_child(node)


func joined() -> FreerunCharacter3D:
	for tick in 600:
		if client.get_local_character() != null:
			break
		await ticks(1)
		# Handshakes go by the clock, which these frames would outrun on a fast machine.
		OS.delay_msec(5)
	await ticks(60)
	return client.get_local_character()


func join() -> FreerunCharacter3D:
	check(server.host(0) == OK and client.join("127.0.0.1", server.get_port()) == OK)
	return await joined()


func plays_without_correction(mine: FreerunCharacter3D) -> void:
	var theirs := server.get_character(client.get_player_id())
	var corrections := record(client.corrected)
	var start := mine.position
	mine.move = Vector2(0, 1)
	await ticks(10)
	check(mine.position.z < theirs.position.z, "the client is ahead")
	mine.tap_button("jump")
	await ticks(50)
	mine.move = Vector2.ZERO
	await ticks(60)
	near(mine.position.z, start.z - 6, 0.11)
	near(mine.position.distance_to(theirs.position), 0)
	check(corrections.is_empty(), corrections)


func test_a_client_is_predicted_and_sees_the_host() -> void:
	var heard := [server.player_joined, client.connected, client.character_added].map(record)
	var mine := await join()
	await plays_without_correction(mine)
	server.add_local_player()
	await ticks(2)
	server.get_character(1).move = Vector2(1, 0)
	await ticks(60)
	var host := client.get_character(1)
	check(mine.is_local() and not host.is_local() and host.mode == "walk")
	near(host.velocity.x, 6, 0.1)
	check(heard.map(len) == [1, 1, 2], heard)


func test_over_a_multiplayer_peer() -> void:
	var peers := [ENetMultiplayerPeer.new(), ENetMultiplayerPeer.new()]
	peers[0].set_bind_ip("127.0.0.1")
	peers[0].create_server(0)
	peers[1].create_client("127.0.0.1", peers[0].host.get_local_port())
	for node in [server, client]:
		get_tree().set_multiplayer(SceneMultiplayer.new(), node.get_path())
		node.multiplayer.multiplayer_peer = peers.pop_front()
	check(server.host_multiplayer() == OK and client.join_multiplayer() == OK)
	await plays_without_correction(await joined())
	check(client.get_player_id() == client.multiplayer.get_unique_id())
	client.multiplayer.multiplayer_peer.close()
	await ticks(30)
	check(server.get_characters().is_empty() and client.get_characters().is_empty())
	for node in [server, client]:
		get_tree().set_multiplayer(null, node.get_path())


func test_with_a_key_a_token_and_messages() -> void:
	server.use_key(FreerunServer.generate_key(), "127.0.0.1:0")
	server.host(0)
	client.join_with_token(server.make_token(42))
	await joined()
	var heard := [server.message_received, client.message_received, client.disconnected].map(record)
	client.send_message([1, 2])
	server.send_message(0, [3])
	await ticks(20)
	server.kick(42, "Bedtime")
	await ticks(20)
	check(
		heard[0] == [[42, PackedByteArray([1, 2])]] and heard[1] == [[PackedByteArray([3])]], heard
	)
	check("Bedtime" in heard[2][0][0] and client.get_child_count() == 0)


func test_a_script_move_effects_and_tuning_are_predicted() -> void:
	FreerunMove.install([Pound.new()])
	server.tuning = tuning()
	var mine := await join()
	var theirs := server.get_character(client.get_player_id())
	var heard := [client.corrected, mine.move_event].map(record)
	server.tuning.walk_speed = 3
	theirs.apply_impulse(Vector3(0, 12, 0))
	await mine.apex_reached
	mine.tap_button("pound")
	await ticks(60)
	mine.move = Vector2(0, 1)
	await ticks(30)
	near(mine.velocity.z, -3)
	check(heard == [[], [[&"thud", 1.0]]] and theirs.get_memory("pounds") == 1, heard)
	mine.apply_impulse(Vector3.UP)
	expect_error("only the server")


func test_the_servers_bodies_reach_the_client() -> void:
	var lifts := []
	for node in [server, client]:
		var lift := AnimatableBody3D.new()
		lifts.append(box(Vector3(-2, -0.5, -2), Vector3(2, 0, 2), lift, node.get_parent()))
	lifts[0].position.x = 0.5
	var mine := await join()
	for tick in 60:
		lifts[0].position.y = -0.25 + (tick + 1) / 30.0
		await ticks(1)
	box(Vector3(-9, 0, -2), Vector3(9, 9, -1), null, server.get_parent())
	await ticks(60)
	mine.move = Vector2(0, 1)
	await ticks(60)
	near(mine.position.distance_to(Vector3(0, 2, -1 + RADIUS)), 0, 0.01)
	near(lifts[1].position.distance_to(lifts[0].position), 0)


func test_a_client_with_another_level_is_told_so() -> void:
	box(Vector3.ONE, Vector3(2, 2, 2), null, client.get_parent())
	var heard := [client.disconnected, server.player_refused].map(record)
	check(await join() == null)
	check("level" in heard[0][0][0] and "level" in heard[1][0][1], heard)


func test_either_end_may_be_freed_in_mid_play() -> void:
	var mine := await join()
	var reasons := record(client.disconnected)
	mine.free()
	server.get_characters()[0].free()
	await ticks(10)
	server.free()
	await ticks(10)
	check(reasons.size() == 1, reasons)
	client.free()
	await ticks(2)
