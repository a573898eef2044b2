//! The rules, and how a user silences or re-grades them.

use std::{fmt, str::FromStr};

use afterimage_format::Capture;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Hint,
    Warning,
    Error,
}

impl Severity {
    /// The gravest first.
    pub const ALL: [Self; 3] = [Self::Error, Self::Warning, Self::Hint];

    pub fn name(self) -> &'static str {
        ["hint", "warning", "error"][self as usize]
    }
}

macro_rules! rules {
    ($($rule:ident $id:literal,)*) => {
        /// Causes come before what they lead to, and findings of one severity are listed in this order.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Rule {
            $(#[serde(rename = $id)] $rule,)*
        }

        impl Rule {
            pub const ALL: &'static [Self] = &[$(Self::$rule,)*];

            pub fn id(self) -> &'static str {
                [$($id,)*][self as usize]
            }
        }
    };
}

rules! {
    ShaderCompile "shader-compile",
    ProgramLink "program-link",
    IncompleteFramebuffer "incomplete-framebuffer",
    FeedbackLoop "feedback-loop",
    GlError "gl-error",
    IncompleteTexture "incomplete-texture",
    NanUniform "nan-uniform",
    UnsetUniform "unset-uniform",
    AttributeOutOfRange "attribute-out-of-range",
    AttributeDisabled "attribute-disabled",
    NanVertex "nan-vertex",
    NanOutput "nan-output",
    AllClipped "all-clipped",
    AllDegenerate "all-degenerate",
    AllCulled "all-culled",
    AllScissored "all-scissored",
    AllDiscarded "all-discarded",
    AllStencilFailed "all-stencil-failed",
    AllDepthFailed "all-depth-failed",
    ColorMasked "color-masked",
    ViewportMismatch "viewport-mismatch",
    PointSize "point-size",
    LineWidth "line-width",
    CanvasRead "canvas-read",
    UnusedPass "unused-pass",
    SyncRead "sync-read",
    CompileInFrame "compile-in-frame",
    UnchangedUpload "unchanged-upload",
    CouldInstance "could-instance",
    RedundantState "redundant-state",
    Mediump "mediump",
    PhoneLimit "phone-limit",
}

impl FromStr for Rule {
    type Err = String;

    fn from_str(id: &str) -> Result<Self, String> {
        Self::ALL.iter().copied().find(|rule| rule.id() == id).ok_or_else(|| {
            let ids: Vec<_> = Self::ALL.iter().map(|rule| rule.id()).collect();
            format!("there is no rule `{id}`. The rules are {}", ids.join(", "))
        })
    }
}

/// A user's choice of severity, written `RULE[@OBJECT]=LEVEL`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    /// `None`, written `all`, for every rule.
    pub rule: Option<Rule>,
    /// A label, or an id such as `texture3`. `None` for everywhere.
    pub object: Option<String>,
    /// `None`, written `off`, silences.
    pub severity: Option<Severity>,
}

impl Grade {
    /// A sentence, if it is for an object that the capture lacks, which may be a slip of the pen.
    pub(super) fn stray(&self, capture: &Capture) -> Option<String> {
        let name = self.object.as_ref()?;
        let is_known = capture.objects.iter().any(|it| it.label.as_ref() == Some(name) || name.parse() == Ok(it.id));
        (!is_known).then(|| format!("{self} has no effect here: no object has that label."))
    }
}

impl FromStr for Grade {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (scope, level) =
            text.rsplit_once('=').ok_or("expected RULE=LEVEL or RULE@LABEL=LEVEL, such as all-clipped=off")?;
        let (rule, object) = scope.split_once('@').map_or((scope, None), |(rule, object)| (rule, Some(object.into())));
        let severity = Severity::ALL.into_iter().find(|severity| severity.name() == level);
        if severity.is_none() && level != "off" {
            return Err(format!("there is no level `{level}`. The levels are off, hint, warning and error"));
        }
        Ok(Self { rule: (rule != "all").then(|| rule.parse()).transpose()?, object, severity })
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let object = self.object.as_ref().map(|object| format!("@{object}")).unwrap_or_default();
        write!(f, "{}{object}={}", self.rule.map_or("all", Rule::id), self.severity.map_or("off", Severity::name))
    }
}

/// A user's grades, which are stored as a JSON list of their texts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grades(pub Vec<Grade>);

impl Grades {
    /// Adds a grade in place of any for the same rule and object.
    pub fn set(&mut self, grade: Grade) {
        self.0.retain(|other| (other.rule, &other.object) != (grade.rule, &grade.object));
        self.0.push(grade);
    }
}

impl FromStr for Grades {
    type Err = serde_json::Error;

    /// Passes over those of rules that no longer exist.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self(serde_json::from_str::<Vec<String>>(text)?.iter().filter_map(|grade| grade.parse().ok()).collect()))
    }
}

impl fmt::Display for Grades {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        serde_json::Value::from_iter(self.0.iter().map(ToString::to_string)).fmt(f)
    }
}
