extends Area3D
## Heals the player. It waits until there is a wound to heal.

const GLITTER := preload("../effects/glitter.tscn")

@export var amount := 20.0


func _physics_process(delta: float) -> void:
	rotate_y(3.0 * delta)
	for hero: Fighter in get_overlapping_bodies():
		if hero is Player and hero.health > 0.0 and hero.health < hero.max_health:
			hero.heal(amount)
			Effect.spawn(GLITTER, self)
			queue_free()
