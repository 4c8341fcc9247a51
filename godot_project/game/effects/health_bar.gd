extends MeshInstance3D
## Appears over a wounded enemy.


func show_health(health: float, max_health: float) -> void:
	visible = health > 0.0 and health < max_health
	(material_override as ShaderMaterial).set_shader_parameter(&"fill", health / max_health)
