@tool
extends "gizmo_cases.gd"
