extends Label3D
## Shows the steps that are left of a planner's plan.

@export var planner: WitsPlanner


func _process(_delta: float) -> void:
	var steps := PackedStringArray()
	for step: Node in planner.get_plan():
		steps.append(step.name.capitalize())
	text = " > ".join(steps)
