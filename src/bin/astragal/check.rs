pub fn run(_: &crate::args::Check) -> crate::failure::Outcome {
    Ok(())
}
