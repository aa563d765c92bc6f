pub fn run(_: usize) -> anyhow::Result<()> {
    Ok(())
}
