//! Shares one client among tasks, and ends their children on Ctrl-C:
//! `cargo run -p career-adapter --example shared`

use career_adapter::{Career, Operation, Request};
use tokio::task::JoinSet;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let interrupted = process_boundary::cancel_on_interrupt()?;
    let career = Career::builder().max_children(4).build();

    let mut calls = JoinSet::new();
    for schema in &career.release().schemas {
        let (career, id) = (career.clone(), schema.id.clone());
        let request = Request::schema(Operation::SchemaBundle, &id)?.cancel_on(interrupted.clone());
        calls.spawn(async move { (id, career.call(request).await) });
    }
    for (id, bundle) in calls.join_all().await {
        println!("{id}: {} bytes", bundle?.as_str().len());
    }
    Ok(())
}
