extends Node2D
# The rules: touch the rabbit before you are hit three times.

var lives := 3


func _physics_process(_delta: float) -> void:
	%Hud.show_status("Lives %d" % lives)
	if lives <= 0:
		%Hud.end_game("They got you")
	elif $Player.position.distance_to($Rabbit.position) < 24.0:
		%Hud.end_game("You caught the rabbit")


func _on_player_hit(_attacker: Node, _damage: float, _at: Vector2, _direction: Vector2) -> void:
	lives -= 1
	create_tween().tween_property($Player, "modulate", Color.WHITE, 1.5).from(Color(1, 0, 0, 0.4))
