//! Recent captures, kept in IndexedDB.

use idb::{Database, DatabaseEvent, Factory, ObjectStore, ObjectStoreParams, TransactionMode};
use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

type Result<T> = std::result::Result<T, idb::Error>;

const STORE: &str = "captures";
const KEPT: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Recent {
    /// Milliseconds since 1970, when it was first opened.
    pub id: String,
    pub name: String,
    pub bytes: u64,
}

async fn database() -> Result<Database> {
    let mut request = Factory::new()?.open("afterimage", Some(1))?;
    request.on_upgrade_needed(|event| {
        event.database().and_then(|database| database.create_object_store(STORE, ObjectStoreParams::new())).ok();
    });
    request.await
}

async fn store(mode: TransactionMode) -> Result<ObjectStore> {
    database().await?.transaction(&[STORE], mode)?.object_store(STORE)
}

fn decode(record: JsValue) -> Option<(Recent, Blob)> {
    let record: Array = record.dyn_into().ok()?;
    let file: Blob = record.get(2).dyn_into().ok()?;
    Some((Recent { id: record.get(0).as_string()?, name: record.get(1).as_string()?, bytes: file.size() as u64 }, file))
}

impl Recent {
    /// The newest first.
    pub async fn list() -> Result<Vec<Self>> {
        let records = store(TransactionMode::ReadOnly).await?.get_all(None, None)?.await?;
        Ok(records.into_iter().rev().filter_map(decode).map(|(recent, _)| recent).collect())
    }

    pub async fn load(id: &str) -> Result<Option<(Self, Blob)>> {
        Ok(store(TransactionMode::ReadOnly).await?.get(JsValue::from(id))?.await?.and_then(decode))
    }

    /// Also forgets the oldest, if there are too many. Returns false if the browser has no room.
    pub async fn save(id: &str, name: &str, file: &Blob) -> Result<bool> {
        let store = store(TransactionMode::ReadWrite).await?;
        store.put(&Array::of3(&id.into(), &name.into(), file), Some(&id.into()))?.await?;
        let is_saved = store.transaction().await?.is_committed();
        for old in Self::list().await?.iter().skip(KEPT) {
            Self::forget(&old.id).await?;
        }
        Ok(is_saved)
    }

    pub async fn forget(id: &str) -> Result<()> {
        store(TransactionMode::ReadWrite).await?.delete(JsValue::from(id))?.await
    }
}
