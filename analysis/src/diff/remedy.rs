//! Calls that give a write of one capture an input that it has in the other.

use afterimage_format::{
    Capture, ObjectId, ObjectKind, Op,
    api::transfer::ViewType,
    blob::{Hash, Packer},
    call::Outcome,
    model::{Context, Link},
};
use serde_json::{Value, json};

use super::Side;
use crate::rewrite::Rewriter;

/// A call, with its arguments as a file writes them.
#[derive(Clone, Debug)]
pub struct Order {
    pub op: Op,
    pub args: Vec<Value>,
    pub result: Option<Outcome>,
}

/// An [`Order`], written as the call reads.
macro_rules! order {
    ($op:ident($($arg:expr),*)) => {
        $crate::diff::remedy::Order::from((afterimage_format::Op::$op, vec![$(serde_json::json!($arg)),*]))
    };
}
pub(super) use order;

impl From<(Op, Vec<Value>)> for Order {
    fn from((op, args): (Op, Vec<Value>)) -> Self {
        Self { op, args, result: None }
    }
}

impl Order {
    /// Makes a creation name its object. One that has the name already is replaced.
    pub fn giving(self, object: ObjectId) -> Self {
        Self { result: Some(Outcome::Object(object)), ..self }
    }
}

/// A name that no capture uses.
pub fn spare(kind: ObjectKind) -> ObjectId {
    ObjectId::new(kind, u32::MAX - 1)
}

#[derive(Clone, Debug)]
pub struct Remedy {
    /// The capture to change, and where.
    pub side: Side,
    pub position: usize,
    pub before: Vec<Order>,
    /// What to run in place of the write.
    pub instead: Option<Vec<Order>>,
    pub after: Vec<Order>,
    pub blobs: Vec<Vec<u8>>,
    /// The reflection for a `linkProgram` among the calls.
    pub link: Option<Link>,
    pub context: Option<Context>,
}

impl Remedy {
    pub fn new(side: Side, position: usize) -> Self {
        let (before, after, blobs) = Default::default();
        Self { side, position, before, instead: None, after, blobs, link: None, context: None }
    }

    /// The argument that passes these bytes.
    pub fn data(&mut self, view: ViewType, bytes: Vec<u8>) -> Value {
        let data = json!({ "view": view, "blob": Hash::of(&bytes) });
        self.blobs.push(bytes);
        data
    }
}

/// The capture with these remedies, and the position in it that stands for `end`.
pub fn apply(capture: &Capture, remedies: &[&Remedy], end: usize) -> Result<(Capture, usize), String> {
    let mut remedies = remedies.to_vec();
    // A link forgets the uniforms, so it goes first.
    remedies.sort_by_key(|remedy| remedy.link.is_none());
    let mut rewriter = Rewriter::new(capture);
    let mut links = capture.links.clone();
    for position in 0..end {
        let here = || remedies.iter().filter(|remedy| remedy.position == position);
        for remedy in here() {
            links.extend(remedy.link.clone());
            add(&mut rewriter, &remedy.before, links.len())?;
        }
        match here().filter_map(|remedy| remedy.instead.as_ref()).next_back() {
            Some(orders) => add(&mut rewriter, orders, 0)?,
            None => rewriter.keep(position),
        }
        here().rev().try_for_each(|remedy| add(&mut rewriter, &remedy.after, 0))?;
        rewriter.pass(position);
    }
    let mut changed = rewriter.finish(capture.setup.clone());
    changed.links = links;
    for remedy in remedies {
        changed.context = remedy.context.clone().unwrap_or(changed.context);
        for bytes in &remedy.blobs {
            Packer::default().add(&mut changed.blobs, bytes).map_err(|error| error.to_string())?;
        }
    }
    let end = changed.calls.len();
    Ok((changed, end))
}

fn add(rewriter: &mut Rewriter, orders: &[Order], links: usize) -> Result<(), String> {
    orders.iter().try_for_each(|order| {
        let link = links.checked_sub(1).filter(|_| order.op == Op::linkProgram).map(Outcome::Link);
        rewriter.add(order.op, &order.args, link.or_else(|| order.result.clone()))
    })
}
