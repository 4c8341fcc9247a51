//! The pages that F1 shows in the editor, in the XML of the engine's class reference.

use std::cell::RefCell;

use godot::obj::EngineBitfield;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo, PropertyUsageFlags};

use super::check::type_name;
use crate::engine::{self, MethodKind, Signature};

#[derive(Default)]
struct Pages(RefCell<Vec<String>>);

#[derive(Default)]
pub struct Page {
    class: &'static str,
    parent: &'static str,
    pub keywords: &'static str,
    description: String,
    /// The help of the member that is added next.
    next: String,
    methods: String,
    members: String,
    signals: String,
    constants: String,
}

/// Hands the pages to the editor, once it has started.
pub fn load_help() {
    for page in engine::global::<Pages>().0.take() {
        engine::load_help(&page);
    }
}

impl Page {
    pub fn new(class: &'static str, parent: &'static str) -> Self {
        Self {
            class,
            parent,
            ..Self::default()
        }
    }

    pub fn describe(&mut self, text: &str) {
        self.description = self.markup(text);
    }

    pub fn set_next(&mut self, text: &str) {
        self.next = self.markup(text);
    }

    /// A method without help is left out.
    pub fn add_method(
        &mut self,
        signature: &Signature,
        kind: MethodKind,
        parameters: &[PropertyInfo],
        result: &PropertyInfo,
    ) {
        let (name, help) = (signature.name, std::mem::take(&mut self.next));
        let qualifiers = match kind {
            MethodKind::Normal => "",
            MethodKind::Const => "const",
            MethodKind::Static => "static",
            MethodKind::Virtual => "virtual",
        };
        let (result, parameters) = (type_of(result), list(parameters, &signature.defaults));
        if !help.is_empty() {
            self.methods += &format!(
                "<method name=\"{name}\" qualifiers=\"{qualifiers}\"><return type=\"{result}\"/>\
                 {parameters}<description>{help}</description></method>"
            );
        }
    }

    pub fn add_property(&mut self, info: &PropertyInfo, getter: &str, setter: &str) {
        let (name, kind) = (&info.property_name, type_of(info));
        self.members += &format!(
            "<member name=\"{name}\" type=\"{kind}\" getter=\"{getter}\" setter=\"{setter}\">\
             {}</member>",
            std::mem::take(&mut self.next)
        );
    }

    pub fn add_signal(&mut self, name: &str, parameters: &[PropertyInfo]) {
        let (parameters, help) = (list(parameters, &[]), std::mem::take(&mut self.next));
        self.signals += &format!(
            "<signal name=\"{name}\">{parameters}<description>{help}</description></signal>"
        );
    }

    pub fn add_constant(&mut self, enumeration: &str, name: &str, value: i64) {
        self.constants += &format!(
            "<constant name=\"{name}\" value=\"{value}\" enum=\"{enumeration}\">{}</constant>",
            std::mem::take(&mut self.next)
        );
    }

    pub fn publish(self) {
        let text = &self.description;
        let (brief, rest) = text.split_once('\n').unwrap_or((text, ""));
        let xml = format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?><class name=\"{}\" inherits=\"{}\" \
             keywords=\"{}\">\
             <brief_description>{brief}</brief_description><description>{rest}</description>\
             <methods>{}</methods><members>{}</members><signals>{}</signals>\
             <constants>{}</constants></class>",
            self.class,
            self.parent,
            self.keywords,
            self.methods,
            self.members,
            self.signals,
            self.constants
        );
        engine::global::<Pages>().0.borrow_mut().push(xml);
    }

    fn markup(&self, text: &str) -> String {
        let suffix = if self.class.ends_with("2D") {
            "2D"
        } else {
            "3D"
        };
        let text = escape(&text.replace("{D}", suffix));
        let parts = text.split('`').enumerate();
        let mark = |(index, part): (usize, &str)| match index % 2 {
            0 => part.to_owned(),
            _ => format!("[code]{part}[/code]"),
        };
        parts.map(mark).collect()
    }
}

fn list(parameters: &[PropertyInfo], defaults: &[Variant]) -> String {
    let describe = |(index, info): (usize, &PropertyInfo)| {
        let default = (index + defaults.len()).checked_sub(parameters.len());
        let default = default.map(|nth| godot::global::var_to_str(&defaults[nth]));
        let default = escape(&default.unwrap_or_default().to_string());
        let (name, kind) = (&info.property_name, type_of(info));
        format!("<param index=\"{index}\" name=\"{name}\" type=\"{kind}\" default=\"{default}\"/>")
    };
    parameters.iter().enumerate().map(describe).collect()
}

fn type_of(info: &PropertyInfo) -> String {
    match info.variant_type {
        VariantType::NIL if info.usage.is_set(PropertyUsageFlags::NIL_IS_VARIANT) => {
            "Variant".into()
        }
        VariantType::NIL => "void".into(),
        VariantType::OBJECT => info.class_name.to_string(),
        _ if info.hint_info.hint == PropertyHint::ARRAY_TYPE => {
            format!("{}[]", info.hint_info.hint_string)
        }
        other => type_name(other),
    }
}

fn escape(text: &str) -> String {
    let escaped = GString::from(text)
        .xml_escape_ex()
        .escape_quotes(true)
        .done();
    escaped.to_string()
}
