extends Node3D
## Plays alone, hosts or joins. Start with `-- --host` or `-- --join`, or press H or J.

const PORT := 7777

var news := "Alone"

@onready var player: FreerunCharacter3D = $Player


func _ready() -> void:
	FreerunMove.install([preload("res://pound.gd").new()])
	for node in [$Server, $Client]:
		node.character_added.connect(_on_character_added)
	$Client.disconnected.connect(func(reason: String): news = reason)
	if "--host" in OS.get_cmdline_user_args():
		host()
	elif "--join" in OS.get_cmdline_user_args():
		join()


func host() -> void:
	if $Server.host(PORT) == OK:
		$Server.add_local_player()
		go_online("Hosting")


func join() -> void:
	if $Client.join("127.0.0.1", PORT) == OK:
		# The server moves the lift from now on.
		$Lift/Animation.stop()
		go_online("Joined")


func go_online(as_what: String) -> void:
	news = as_what
	$Player.queue_free()
	set_process_unhandled_key_input(false)


func _on_character_added(character: FreerunCharacter3D) -> void:
	if character.is_local():
		player = character


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and event.keycode == KEY_H:
		host()
	elif event.is_pressed() and event.keycode == KEY_J:
		join()


func _process(_delta: float) -> void:
	$Status.text = news
	if is_instance_valid(player):
		$Status.text += "\n%s, %.1f m/s" % [player.mode, player.velocity.length()]
	if $Client.get_player_id() != 0:
		$Status.text += "\n%d corrections" % $Client.get_stats().corrections
