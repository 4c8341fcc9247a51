extends WitsSquad
# What one guard knows of the thief, those near it soon know too.


func _ready() -> void:
	for guard: Node in get_tree().get_nodes_in_group("guards"):
		add(guard)
