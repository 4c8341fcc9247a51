//! Starts the scripts of the addon's `editor` folder, with no step in Project Settings.

use godot::classes::{
    EditorPlugin, EngineDebugger, GDExtensionManager, IEditorPlugin, ResourceLoader, Script,
};
use godot::prelude::*;

/// The editor makes one by itself. It wears `editor/plugin.gd`, which does all the work.
#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct WitsEditorPlugin {
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for WitsEditorPlugin {
    #[func(gd_self)]
    fn enter_tree(this: Gd<Self>) {
        if let Some(script) = load_script("plugin.gd") {
            this.upcast::<Object>().set_script(&script);
        }
    }
}

/// Gives `driver` the game's end of the debugger, if an editor debugs this game. Only a
/// debug export has the script.
pub fn add_debugger_probe(driver: &mut Gd<Node>) {
    if EngineDebugger::singleton().is_active()
        && let Some(script) = load_script("debugger/probe.gd")
    {
        let mut probe = Node::new_alloc();
        probe.set_name("WitsDebuggerProbe");
        probe.set_script(&script);
        driver.add_child(&probe);
    }
}

/// A script of the `editor` folder, wherever the project keeps the addon. The folder is optional.
fn load_script(name: &str) -> Option<Gd<Script>> {
    let extensions = GDExtensionManager::singleton().get_loaded_extensions();
    let path = extensions.as_slice().iter().find_map(|path| {
        let path = path.to_string();
        let folder = path.strip_suffix("/wits.gdextension")?;
        Some(format!("{folder}/editor/{name}"))
    })?;
    let exists = ResourceLoader::singleton().exists(&path);
    exists.then(|| try_load(&path).ok()).flatten()
}
