extends Node
# Brain decides what this enemy does. Its tasks read these variables, as in `agent.health <= 0`.

@export var health := 30.0

@onready var max_health := health
@onready var brain: CustomStateMachine = $Brain


func _ready() -> void:
	$Skin.hit_received.connect(_on_hit_received)


func _on_hit_received(attacker: Node, damage: float, _at: Variant, _direction: Variant) -> void:
	health -= damage
	if attacker and "global_position" in attacker:
		brain.set_value("last_known_position", attacker.global_position)


# The task Die calls this.
func die() -> void:
	queue_free()
