fn main() -> Result<(), shaderval::Error> {
    shaderval::build::check(["prebuilt", "--target-env", "vulkan1.3"])
}
