extends Node
# Squad makes this companion follow the player. Any task of Brain that walks or stands wins over it.

## While this is on, the companion waits where it is.
@export var stays := false

@onready var squad: WitsSquad = $Squad


func _ready() -> void:
	squad.add(self)


func _physics_process(_delta: float) -> void:
	var player := get_tree().get_first_node_in_group("player")
	if player and player != squad.get_leader():
		squad.follow(player)
