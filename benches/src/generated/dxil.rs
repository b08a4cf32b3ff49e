//! A library of functions that each compute.

use shaderval_dxil_syntax::container;

use super::Recipe;

const HEAD: &str = r#"target triple = "dxil-ms-dx"
declare float @dx.op.unary.f32(i32, float)
!dx.version = !{!{i32 1, i32 6}}
!dx.shaderModel = !{!{!"lib", i32 6, i32 6}}
!dx.entryPoints = !{!{null, !"", null, null, null}}
"#;
const STEPS: usize = 20;

pub fn text(recipe: Recipe) -> String {
    let mut text = HEAD.to_owned();
    for n in 0..recipe.functions {
        text += &format!("define float @f{n}(float %x0) {{\n");
        for step in 0..STEPS {
            text += &format!("  %s{step} = call float @dx.op.unary.f32(i32 13, float %x{step})\n");
            text += &format!("  %x{} = fmul float %s{step}, {}.0\n", step + 1, recipe.constant(n));
        }
        text += &format!("  ret float %x{STEPS}\n}}\n");
    }
    text
}

pub fn container(recipe: Recipe) -> Vec<u8> {
    container::write(&shaderval_dxil::assemble(&text(recipe)).expect("the module can be read"))
}
