extends Node
## Shows the fire and the axe as the villager's values have them.

@export var brain: CustomStateMachine
@export var fire: Node3D


func _process(_delta: float) -> void:
	for part: String in ["Core", "Flames", "Light"]:
		fire.get_node(part).visible = brain.get_value("fire_lit", false)
	$"../AxeSign".text = "Axe" if brain.get_value("axe_in_shed") else "No axe"
