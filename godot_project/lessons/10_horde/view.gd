extends MultiMeshInstance3D
## Draws the whole horde in one call, since a mesh for each enemy would cost more than its wits.

const Pen := preload("../common/pen.gd")

@export var horde: Node3D


func _process(_delta: float) -> void:
	var count := horde.get_child_count()
	if multimesh.instance_count < count:
		multimesh.instance_count = count * 2
	multimesh.visible_instance_count = count
	var chasing := 0
	for i: int in count:
		var enemy: Node3D = horde.get_child(i)
		var chases := enemy.is_in_group(&"chasing")
		chasing += int(chases)
		multimesh.set_instance_transform(i, enemy.transform)
		multimesh.set_instance_color(i, Pen.RED if chases else Pen.LIME)
	var rate := Engine.get_frames_per_second()
	%Frame.show_status("%d enemies, %d after you, %d frames a second" % [count, chasing, rate])
