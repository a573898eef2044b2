//! Shaders come from strangers. No text may make the front end panic, overflow its stack or run away.

use afterimage_analysis::{
    debugger::{Watch, decode},
    glsl::{
        Shader, Stage,
        instrument::{cost, slots::Use, trace::Tracer, watch::Watcher},
        lexer,
        listing::Listing,
    },
};

const SEEDS: [&str; 5] = [
    include_str!("../../../tests/pages/shaders/flow.frag"),
    include_str!("../../../tests/pages/shaders/values.frag"),
    include_str!("../../../tests/pages/shaders/macros.frag"),
    include_str!("../../../tests/pages/shaders/minified.frag"),
    include_str!("../../../tests/pages/shaders/targets1.frag"),
];
const ODD: [&str; 12] =
    ["é", "\\\n", "\r", "/*", "\n#define a(a) a(", "\n#if ", "\n#line -1\n", "4294967295", "[", "{", "(", "\0"];

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }
}

/// Does all that the debugger does with a source, and gives the size of its largest rewriting.
fn exercise(source: &str, random: &mut Random) -> Result<usize, String> {
    let lines = Listing::new(source, "ERROR: 0:3: 'a'", &[]).lines.len();
    let shader = Shader::parse(Stage::Fragment, source, &[]).map_err(|fault| fault.to_string())?;
    let tracer = Tracer::new(&shader).map_err(|fault| fault.to_string())?;
    let slots: Vec<_> = (0..40).map(|_| [(); 4].map(|()| random.below(tracer.sites.len() + 1) as u32)).collect();
    let trace = decode(&tracer, &slots, true);
    for (index, step) in trace.steps.iter().enumerate() {
        trace.variables_at(index, step.scope);
        trace.place_of(index, source);
    }
    trace.beside_lines(trace.steps.len());
    for expression in ["gain", "a", "lights[1]", "twice(1.0)"] {
        let column = Some(random.below(30) as u32).filter(|&column| column < 10);
        let watch = Watch { line: random.below(lines + 2) as u32, column, expression: expression.into() };
        if let Ok(watcher) = Watcher::new(&shader, &watch) {
            assert!(watcher.source(Use::Probe).contains("afterimage_put") && !watcher.picture_source().is_empty());
        }
    }
    Ok(tracer.source(Use::Probe).len().max(cost::source(&shader).len()))
}

#[test]
fn mangled_shaders_are_read_or_refused() {
    let (mut random, mut read) = (Random(1), 0);
    for round in 0..600 {
        let mut tokens: Vec<_> = lexer::tokens(SEEDS[round % SEEDS.len()]).map(|token| token.text).collect();
        for _ in 0..=random.below(3) {
            let [at, other] = [(); 2].map(|()| random.below(tokens.len()));
            match random.below(5) {
                0 => tokens[at] = "",
                1 => tokens.swap(at, other),
                2 => tokens[at] = tokens[other],
                3 => tokens.insert(at, ODD[random.below(ODD.len())]),
                _ => tokens.insert(at, tokens[other]),
            }
        }
        read += usize::from(exercise(&tokens.concat(), &mut random).is_ok());
    }
    assert!((60..560).contains(&read), "{read} were read");
}

#[test]
fn bombs_and_deep_nesting_are_refused_with_a_line_and_a_reason() {
    let nested = |open: &str, inner: &str, close: &str| format!("{}{inner}{}", open.repeat(5000), close.repeat(5000));
    let in_main = |code: String| format!("float f(float x) {{ return x; }}\nvoid main() {{ float a[1]; {code}; }}");
    let doubling: String = (0..60).map(|it| format!("#define M{} M{it} M{it}\n", it + 1)).collect();
    let chain: String = (0..5000).map(|it| format!("#define M{} M{it}\n", it + 1)).collect();
    let structs: String = (0..50).map(|it| format!("struct S{} {{ S{it} a, b; }};\n", it + 1)).collect();
    let wide = "struct S { mat4 a[999999999]; }; struct T { S a[999999999]; }; T t;";
    for (source, reason) in [
        (format!("{doubling}M60"), "line 61: the macro M"),
        (
            format!("#define M0\n{doubling}{}", "#if M60\n#endif\n".repeat(2000)),
            "line 62: this condition cannot be evaluated",
        ),
        (format!("{chain}M5000"), "nested too deeply"),
        (format!("#define F(x) x x\n{}", nested("F(", "1", ")")), "line 2: the macro F"),
        (format!("#if {}\n#endif", nested("(", "1", ")")), "line 1: this condition"),
        (format!("struct S0 {{ float a; }};\n{structs}"), "structs are nested too deeply"),
        (nested("struct {", "float a;", "} a;"), "nested too deeply"),
        (in_main(nested("(", "1", ")")), "line 2: the code is nested too deeply"),
        (in_main(nested("f(", "1.0", ")")), "nested too deeply"),
        (in_main(nested("a[", "0", "]")), "nested too deeply"),
        (in_main(nested("- ", "1", "")), "nested too deeply"),
        (in_main(nested("{", "", "}")), "nested too deeply"),
        (in_main(nested("if (true) ; else ", "", "")), "nested too deeply"),
        (in_main(nested("true ? 1 : ", "1", "")), "nested too deeply"),
        (in_main(nested("1 + ", "1", "")), "the expression is too long"),
        (format!("{wide} void main() {{ {} }}", "t = t;".repeat(5000)), "too large"),
    ] {
        let error = exercise(&source, &mut Random(1)).unwrap_err();
        assert!(error.contains(reason), "{error}, not {reason}");
    }
    let recursive = "#define a a\nvoid f(); void g() { f(); } void f() { g(); } void main() { f(); }";
    let conditions = nested("#if 1\n", "void main() {}\n", "#endif\n");
    let deep = in_main(format!("{}1.0{}", "f(".repeat(100), ")".repeat(100)));
    for source in [recursive.into(), conditions, deep, format!("{wide} void main() {{ t = t; }}")] {
        assert!(exercise(&source, &mut Random(1)).unwrap() < 100_000);
    }
}
