//! A context with the extensions that its owner enabled, callable by `Op` or through `web-sys`.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    ops::Deref,
};

use afterimage_format::{
    Op,
    api::{GlEnum, Owner, state::LIMITS},
    constants::*,
    model::Attributes,
};
use js_sys::{Array, Function, Object, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{WebGl2RenderingContext, WebGlProgram};

use crate::{Result, js, queries::Continuation};

/// A call with JavaScript arguments, to make now, make later or write into a capture.
#[derive(Clone, Debug)]
pub struct Step {
    pub op: Op,
    pub args: Vec<JsValue>,
}

impl Step {
    pub fn new(op: Op, args: &[JsValue]) -> Self {
        Self { op, args: args.to_vec() }
    }
}

/// Dereferences to a stand-in for the context, on which WebGL 1's extension functions also have their WebGL 2 names.
pub struct Gl {
    stand_in: WebGl2RenderingContext,
    context: WebGl2RenderingContext,
    webgl2: bool,
    /// Whether a read may leave the context unfit to go on with, and whether one has.
    expendable: bool,
    spoiled: Cell<bool>,
    /// Bound to their context or extension, by `Op`.
    functions: RefCell<Vec<Option<Function>>>,
    extensions: RefCell<Vec<String>>,
    /// Errors that were pending when we had to call `getError`. They belong to the context's owner.
    owners_errors: Array,
    /// Functions that give the context back, to call last first.
    pub(crate) undo: Array,
    pub(crate) programs: RefCell<Vec<(String, WebGlProgram)>>,
    pub(crate) continuations: RefCell<Vec<Continuation>>,
}

impl Deref for Gl {
    type Target = WebGl2RenderingContext;

    fn deref(&self) -> &Self::Target {
        &self.stand_in
    }
}

impl Gl {
    /// `context` may be anything with a context's functions and attributes.
    pub fn new(context: &JsValue) -> Self {
        let gl = Self {
            stand_in: Object::new().unchecked_into(),
            context: context.clone().unchecked_into(),
            webgl2: js::get(context, Op::texStorage2D.name()).is_function(),
            expendable: false,
            spoiled: Cell::new(false),
            functions: RefCell::new(vec![None; Op::ALL.len()]),
            extensions: RefCell::default(),
            owners_errors: Array::new(),
            undo: Array::new(),
            programs: RefCell::default(),
            continuations: RefCell::default(),
        };
        gl.bind_functions(context, |owner| matches!(owner, Owner::WebGl1 | Owner::WebGl2));
        gl
    }

    /// Notes that the owner has enabled an extension. We never enable one ourselves: that can change what it draws.
    pub fn add_extension(&self, name: &str, extension: &JsValue) {
        if !self.has_extension(name) {
            self.extensions.borrow_mut().push(name.into());
            self.bind_functions(
                extension,
                |owner| matches!(owner, Owner::Extension(own) if own.eq_ignore_ascii_case(name)),
            );
        }
    }

    fn bind_functions(&self, receiver: &JsValue, is_owner: impl Fn(Owner) -> bool) {
        for &op in Op::ALL.iter().filter(|op| is_owner(op.function().owner)) {
            let Ok(native) = js::get(receiver, op.name()).dyn_into::<Function>() else { continue };
            let bound: Function = native.bind0(receiver);
            let alias = if matches!(op.function().owner, Owner::Extension(_)) { op.family() } else { op };
            // Setting a property of a plain object cannot fail.
            let _ = Reflect::set(&self.stand_in, &alias.name().into(), &bound);
            let mut functions = self.functions.borrow_mut();
            functions[alias as usize] = Some(bound.clone());
            functions[op as usize] = Some(bound);
        }
    }

    /// For a context that can be made again. Reads then succeed even where they cannot leave it as it was.
    pub fn expendable(self) -> Self {
        Self { expendable: true, ..self }
    }

    pub fn is_spoiled(&self) -> bool {
        self.spoiled.get()
    }

    /// Fails with `refusal` unless the context is expendable.
    pub(crate) fn spoil(&self, refusal: &str) -> Result<()> {
        self.spoiled.set(self.expendable);
        if self.expendable { Ok(()) } else { Err(refusal.into()) }
    }

    pub fn is_webgl2(&self) -> bool {
        self.webgl2
    }

    pub fn has(&self, owner: Owner) -> bool {
        match owner {
            Owner::WebGl1 | Owner::Afterimage => true,
            Owner::WebGl2 => self.webgl2,
            Owner::Extension(name) => self.has_extension(name),
        }
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.borrow().iter().any(|enabled| enabled.eq_ignore_ascii_case(name))
    }

    /// In the order that they were enabled.
    pub fn extensions(&self) -> Vec<String> {
        self.extensions.borrow().clone()
    }

    /// Whether the function exists here, under its own name or an extension's.
    pub fn can(&self, op: Op) -> bool {
        self.functions.borrow()[op as usize].is_some()
    }

    pub(crate) fn function(&self, op: Op) -> Result<Function> {
        let function = self.functions.borrow()[op as usize].clone();
        function.ok_or_else(|| crate::Fault(format!("this context has no {}", op.name())))
    }

    pub fn call(&self, op: Op, args: &Array) -> Result<JsValue> {
        Ok(self.function(op)?.apply(&JsValue::UNDEFINED, args)?)
    }

    pub fn run(&self, step: &Step) -> Result<JsValue> {
        self.call(step.op, &step.args.iter().collect())
    }

    /// The result of a query; null if it fails.
    pub fn ask(&self, step: &Step) -> JsValue {
        self.run(step).unwrap_or(JsValue::NULL)
    }

    pub fn parameter(&self, pname: u32) -> JsValue {
        self.get_parameter(pname).unwrap_or(JsValue::NULL)
    }

    pub fn uint(&self, pname: u32) -> u32 {
        js::uint(&self.parameter(pname))
    }

    /// The real context, for its attributes.
    pub fn context(&self) -> &WebGl2RenderingContext {
        &self.context
    }

    pub fn drawing_buffer_size(&self) -> [u32; 2] {
        [self.context.drawing_buffer_width() as u32, self.context.drawing_buffer_height() as u32]
    }

    pub fn attributes(&self) -> Attributes {
        let attributes = self.ask(&crate::step!(getContextAttributes()));
        let flag = |name| js::get(&attributes, name).is_truthy();
        Attributes {
            alpha: flag("alpha"),
            depth: flag("depth"),
            stencil: flag("stencil"),
            antialias: flag("antialias"),
            premultiplied_alpha: flag("premultipliedAlpha"),
            preserve_drawing_buffer: flag("preserveDrawingBuffer"),
        }
    }

    pub fn limits(&self) -> BTreeMap<GlEnum, u64> {
        let mut limits = BTreeMap::new();
        // Collecting would link a sort into the page script.
        limits.extend(
            LIMITS
                .iter()
                .filter(|&&(_, owner)| self.has(owner))
                .map(|&(pname, _)| (GlEnum(pname), js::number(&self.parameter(pname)) as u64)),
        );
        limits
    }

    /// The GPU's name. This enables an extension, so ask it of a context that is ours.
    pub fn renderer(&self) -> String {
        let unmasked = self.get_extension("WEBGL_debug_renderer_info").is_ok_and(|extension| extension.is_some());
        self.parameter(if unmasked { UNMASKED_RENDERER_WEBGL } else { RENDERER }).as_string().unwrap_or_default()
    }

    /// Clears the error flags and returns those that were set.
    pub fn take_errors(&self) -> Vec<u32> {
        // There are only a few flags; the bound guards against a driver that never clears one.
        std::iter::repeat_with(|| self.get_error()).take(8).take_while(|&error| error != NO_ERROR).collect()
    }

    /// Moves pending errors aside for [`Self::hand_back_error`], and returns the first.
    pub fn keep_errors(&self) -> Option<u32> {
        let errors = self.take_errors();
        self.keep(&errors);
        errors.first().copied()
    }

    /// A flag that is already kept is not set again. Chromium has two of each, which one batch may both hold.
    fn keep(&self, batch: &[u32]) {
        for (index, &error) in batch.iter().enumerate() {
            let kept = self.owners_errors.iter().filter(|kept| *kept == error).count();
            if kept <= batch[..index].iter().filter(|&&earlier| earlier == error).count() {
                self.owners_errors.push(&error.into());
            }
        }
    }

    /// What the owner's `getError` would have returned without us, given what it did return. Of several pending
    /// errors, GL may give any first; this gives the oldest.
    pub fn hand_back_error(&self, returned: u32) -> u32 {
        if returned == CONTEXT_LOST_WEBGL {
            self.owners_errors.set_length(0);
        }
        if self.owners_errors.length() == 0 {
            return returned;
        }
        if returned != NO_ERROR {
            self.keep(&[vec![returned], self.take_errors()].concat());
        }
        js::uint(&self.owners_errors.shift())
    }

    /// The undo functions and the kept errors. They are JavaScript arrays so that a context can be made whole even after
    /// this module has crashed.
    pub fn lifeline(&self) -> [&Array; 2] {
        [&self.undo, &self.owners_errors]
    }
}
