//! Which queries an edit runs, in each language, from salsa's events.

use shaderval::{Library, Options};

/// A shader whose entry point calls a helper. The files have gaps for a comment and for the helper's body.
struct Sample {
    /// The first is the root.
    files: &'static [(&'static str, &'static str)],
    comment: &'static str,
    body: &'static str,
    /// It makes the same calls as `body`, and has the same limitations.
    other_body: &'static str,
    derivative: &'static str,
}

/// How often each of the queries below `resolve` ran.
#[derive(Debug, PartialEq)]
struct Runs {
    check_function: usize,
    propagate: usize,
    check_entry_point: usize,
}

impl Sample {
    fn check(&self, library: &mut Library, comment: &str, body: &str) -> Runs {
        for (path, text) in self.files {
            library.set_file(path, text.replace("COMMENT", comment).replace("BODY", body));
        }
        assert_eq!(library.diagnostics(self.files[0].0), Some(vec![]));
        let queries = library.take_executed_queries();
        let count = |name: &str| queries.iter().filter(|query| *query == name).count();
        assert_eq!(count("report"), 1, "{queries:?}");
        Runs {
            check_function: count("check_function"),
            propagate: count("propagate"),
            check_entry_point: count("check_entry_point"),
        }
    }

    fn runs_after(&self, comment: &str, body: &str) -> Runs {
        let mut options = Options::default();
        // With this, WESL has one form of each function.
        options.set("feature", "FOG=false").unwrap();
        let mut library = Library::instrumented(options, true);
        let first = self.check(&mut library, "", self.body);
        assert_eq!(first, Runs { check_function: 2, propagate: 1, check_entry_point: 1 });
        self.check(&mut library, comment, body)
    }
}

macro_rules! languages {
    ($($(#[$feature:meta])* $language:ident = $sample:expr;)+) => {$(
        $(#[$feature])*
        mod $language {
            use super::*;

            const SAMPLE: Sample = $sample;

            #[test]
            fn an_edit_that_keeps_calls_and_limitations_stops_at_the_call_graph() {
                let runs = SAMPLE.runs_after("", SAMPLE.other_body);
                assert_eq!(runs, Runs { check_function: 1, propagate: 0, check_entry_point: 0 });
            }

            #[test]
            fn a_new_derivative_is_propagated_and_held_against_the_entry_point() {
                let runs = SAMPLE.runs_after("", SAMPLE.derivative);
                assert_eq!((runs.propagate, runs.check_entry_point), (1, 1));
                assert_ne!(runs.check_function, 0);
            }

            #[test]
            fn a_comment_that_moves_the_code_checks_nothing() {
                let runs = SAMPLE.runs_after(SAMPLE.comment, SAMPLE.body);
                assert_eq!(runs, Runs { check_function: 0, propagate: 0, check_entry_point: 0 });
            }
        }
    )+};
}

languages! {
    #[cfg(feature = "spirv")]
    spirv = Sample {
        files: &[("a.spvasm", r#"
            OpCapability Shader
            OpMemoryModel Logical GLSL450
            OpEntryPoint Fragment %main "main"
            OpExecutionMode %main OriginUpperLeft
            %void = OpTypeVoid
            %action = OpTypeFunction %void
            %float = OpTypeFloat 32
            %one = OpConstant %float 1
            %helper = OpFunction %void None %action
            %start = OpLabel
            COMMENT
            %result = BODY %float %one
            OpReturn
            OpFunctionEnd
            %main = OpFunction %void None %action
            %entry = OpLabel
            %call = OpFunctionCall %void %helper
            OpReturn
            OpFunctionEnd
        "#)],
        comment: "; why\n",
        body: "OpFNegate",
        other_body: "OpCopyObject",
        derivative: "OpDPdx",
    };

    #[cfg(feature = "wgsl")]
    wgsl = Sample {
        files: &[("a.wgsl", "
            fn helper(x: f32) -> f32 { COMMENT return BODY(x); }
            @fragment fn main() { _ = helper(1); }
        ")],
        comment: "// why\n",
        body: "sin",
        other_body: "cos",
        derivative: "dpdx",
    };

    #[cfg(feature = "wgsl")]
    wesl = Sample {
        files: &[
            ("main.wesl", "import super::shared_code::helper; @fragment fn main() { _ = helper(1); }"),
            ("shared_code.wesl", "fn helper(x: f32) -> f32 { COMMENT @if(FOG) _ = x; return BODY(x); }"),
        ],
        comment: "// why\n",
        body: "sin",
        other_body: "cos",
        derivative: "dpdx",
    };

    #[cfg(feature = "dxil")]
    dxil = Sample {
        files: &[("a.ll", r#"
            target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
            target triple = "dxil-ms-dx"
            declare float @dx.op.unary.f32(i32, float) nounwind readnone
            define float @helper(float %x) {
              COMMENT
              %result = call float @dx.op.unary.f32(i32 BODY, float %x)
              ret float %result
            }
            define void @main() {
              %call = call float @helper(float 1.0)
              ret void
            }
            !dx.version = !{!{i32 1, i32 6}}
            !dx.valver = !{!{i32 1, i32 8}}
            !dx.shaderModel = !{!{!"lib", i32 6, i32 6}}
            !dx.entryPoints = !{!{null, !"", null, null, null}, !{void ()* @main, !"main", null, null, !{i32 8, i32 0}}}
        "#)],
        comment: "; why\n",
        // The opcodes of Sin, Cos and DerivCoarseX.
        body: "13",
        other_body: "12",
        derivative: "83",
    };
}

#[cfg(feature = "wgsl")]
mod linking {
    use shaderval_engine::editor::Document;

    use super::*;

    const MAIN: &str = "import package::light::{shade, tint}; @fragment fn main() { _ = shade(1) + tint(); }";
    const LIGHT: &str = "
        fn fall(x: f32) -> f32 { return x; }
        fn shade(x: f32) -> f32 { @if(FOG) _ = x; return fall(x); }
        fn tint() -> f32 { return 1; }";

    fn checked_library() -> Library {
        let mut options = Options::default();
        options.vary(["FOG"], 100);
        let mut library = Library::instrumented(options, false);
        library.set_file("main.wesl", MAIN);
        library.set_file("light.wesl", LIGHT);
        assert_eq!(library.diagnostics("main.wesl"), Some(vec![]));
        library.take_executed_queries();
        library
    }

    /// How often a file was parsed, a file's names were linked, and a body was checked.
    fn runs(library: &mut Library) -> [usize; 3] {
        let queries = library.take_executed_queries();
        let count = |prefix: &str| queries.iter().filter(|query| query.starts_with(prefix)).count();
        [count("parse"), count("scope"), count("check_function")]
    }

    fn runs_after(old: &str, new: &str) -> [usize; 3] {
        let mut library = checked_library();
        library.set_file("light.wesl", LIGHT.replace(old, new));
        assert_eq!(library.diagnostics("main.wesl"), Some(vec![]));
        runs(&mut library)
    }

    #[test]
    fn an_edit_in_a_body_parses_one_file_checks_one_body_and_links_nothing() {
        assert_eq!(runs_after("return x;", "return sin(x);"), [1, 0, 1]);
    }

    /// The queries that the root's report runs after the last of some versions of the file that it imports.
    fn queries_after(versions: &[String], errors: usize) -> Vec<String> {
        let mut library = checked_library();
        let mut found = Vec::new();
        for version in versions {
            library.take_executed_queries();
            library.set_file("light.wesl", version.clone());
            found = library.diagnostics("main.wesl").unwrap();
        }
        assert_eq!(found.len(), errors, "{found:?}");
        library.take_executed_queries()
    }

    fn sweeping(mut queries: Vec<String>) -> Vec<String> {
        queries.retain(|query| ["survey", "resolve", "report"].contains(&&**query));
        queries.sort_unstable();
        queries
    }

    #[test]
    fn an_edit_in_a_body_that_changes_no_face_and_no_finding_sweeps_no_importer() {
        for head in ["", "enable f16;", "const_assert true;"] {
            let versions = ["x", "sin(x)"]
                .map(|value| head.to_owned() + &LIGHT.replace("return x;", &format!("return {value};")));
            assert_eq!(sweeping(queries_after(&versions, 0)), ["report"], "{head}");
        }
    }

    #[test]
    fn an_edit_in_a_body_of_a_module_of_naga_oil_links_nothing_and_sweeps_no_importer() {
        let mut options = Options::default();
        options.set("preprocessor", "naga-oil").unwrap();
        options.vary(["FOG"], 100);
        let mut library = Library::instrumented(options, false);
        library.set_file("main.wgsl", "#import light::shade\n@fragment fn main() { _ = shade(1); }");
        for value in ["x", "sin(x)"] {
            library.take_executed_queries();
            let shade = format!("fn shade(x: f32) -> f32 {{\n#ifdef FOG\n_ = x;\n#endif\nreturn {value}; }}");
            library.set_file("light.wgsl", shade);
            assert_eq!(library.diagnostics("main.wgsl"), Some(vec![]));
        }
        let queries = library.take_executed_queries();
        assert!(!queries.contains(&"scope".into()), "{queries:?}");
        assert_eq!(sweeping(queries), ["report"]);
    }

    #[test]
    fn an_edit_that_moves_a_syntax_error_words_it_again_but_surveys_no_permutation() {
        let versions =
            ["let", "let y ="].map(|typed| LIGHT.replace("return x;", &format!("{typed}; return x;")));
        assert_eq!(sweeping(queries_after(&versions, 1)), ["report", "resolve"]);
    }

    #[test]
    fn an_edit_in_a_body_of_the_root_surveys_no_permutation() {
        let mut library = checked_library();
        library.set_file("main.wesl", MAIN.replace("shade(1)", "shade(2)"));
        assert_eq!(library.diagnostics("main.wesl"), Some(vec![]));
        assert_eq!(sweeping(library.take_executed_queries()), ["report", "resolve"]);
    }

    #[test]
    fn an_edit_in_a_signature_checks_only_the_function_and_its_users() {
        // These are `fall`, and `shade` with and without the feature.
        assert_eq!(
            runs_after("fn fall(x: f32) -> f32 { return x;", "fn fall(y: f32) -> f32 { return y;"),
            [1, 0, 3]
        );
    }

    #[test]
    fn a_second_hover_runs_no_query() {
        let mut library = checked_library();
        let mut options = shaderval_options::Options::default();
        options.wesl.root = Some("main.wesl".into());
        let mut hover = || {
            let document = Document {
                db: library.database(),
                path: "main.wesl".as_ref(),
                text: MAIN,
                options: &options,
            };
            let hover = (shaderval_wgsl_ide::EDITOR.hover)(document, MAIN.rfind("shade").unwrap());
            assert_eq!(hover.unwrap().code, "fn shade(x: f32) -> f32");
            library.take_executed_queries()
        };
        // The first builds the lossless tree, and takes all else that is parsed from the check.
        let parses: Vec<_> = hover().into_iter().filter(|query| query.starts_with("parse")).collect();
        assert_eq!(parses, ["parse_tree"]);
        assert_eq!(hover(), [""; 0]);
    }
}

#[cfg(feature = "wgsl")]
#[test]
fn a_shader_is_checked_once_for_all_its_pieces() {
    use shaderval_options::{Holder, normal};

    let paths = ["size.wgsl", "a.wgsl", "b.wgsl"].map(|name| normal(name.as_ref()));
    let mut options = Options::default();
    options.engine_mut().wesl.preprocessing.holders = vec![Holder::new(paths.to_vec())];
    let mut library = Library::instrumented(options, true);
    library.set_file(&paths[1], "const A: u32 = SIZE;");
    library.set_file(&paths[2], "const B: f32 = SIZE;");
    for (size, expected) in [("4u", [0, 1]), ("4f", [1, 0])] {
        library.set_file(&paths[0], format!("const SIZE = {size};"));
        assert_eq!([1, 2].map(|piece| library.diagnostics(&paths[piece]).unwrap().len()), expected);
        let queries = library.take_executed_queries();
        assert_eq!(queries.iter().filter(|query| *query == "check_holder").count(), 1, "{queries:?}");
    }
}
