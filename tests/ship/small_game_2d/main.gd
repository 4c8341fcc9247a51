extends Node2D
## Makes each class that the addon has here, and quits when the enemy has reached the player.


func _ready():
	for title in ClassDB.get_class_list():
		if title.begins_with("Wits") and ClassDB.can_instantiate(title):
			var made = ClassDB.instantiate(title)
			if made is Node:
				made.free()
	get_tree().create_timer(30.0).timeout.connect(get_tree().quit)
	await $Enemy/Mover.arrived
	if $Enemy.position.distance_to($Player.position) < 64.0:
		print("The enemy caught the player")
	get_tree().quit()
