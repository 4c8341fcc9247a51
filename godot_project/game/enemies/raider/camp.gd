class_name Camp
extends Node3D
## The ground that a band of raiders defends. This node is its centre.

## Whoever is seen this near the centre is attacked.
@export var base_range := 6.5
## A raider this far from the centre gives up and walks home.
@export var leash_range := 11.0


func _ready() -> void:
	$Rings/Base.scale = Vector3(base_range, 1.0, base_range)
	$Rings/Leash.scale = Vector3(leash_range, 1.0, leash_range)
