//! The rules that "Always allow" stores, and the log of the gate's decisions. Neither is in the repository.

use crate::store::Json;
use crate::{Hub, now};
use piazza_protocol::{Decision, ErrorCode, Result, Rule, StoredRule};

const KEPT_DECISIONS: u32 = 10_000;

impl Hub {
    pub(crate) fn rules(&self, workspace: Option<&str>) -> Result<Vec<StoredRule>> {
        let sql =
            "SELECT id, workspace, rule, created_at FROM rules WHERE ?1 IS NULL OR workspace = ?1 ORDER BY id DESC";
        let rule = |(id, workspace, Json(rule), time): (i64, _, _, i64)| StoredRule {
            id: id.to_string(),
            workspace,
            rule,
            created_at: time as u64,
        };
        Ok(self.store.query(sql, [workspace])?.into_iter().map(rule).collect())
    }

    pub(crate) fn add_rule(&self, workspace: &str, rule: &Rule) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO rules (workspace, rule, created_at) VALUES (?, ?, ?)";
        self.store.execute(sql, (workspace, Json(rule), now() as i64)).map(drop)
    }

    pub(crate) fn revoke_rule(&self, id: &str) -> Result<()> {
        let removed = self.store.execute("DELETE FROM rules WHERE id = ?", [id])?;
        if removed > 0 { Ok(()) } else { Err(ErrorCode::NotFound.because(format!("There is no rule {id:?}"))) }
    }

    pub(crate) fn decisions(&self, workspace: Option<&str>) -> Result<Vec<Decision>> {
        let sql = "SELECT decision FROM decisions WHERE ?1 IS NULL OR workspace = ?1 ORDER BY id DESC LIMIT 200";
        Ok(self.store.query(sql, [workspace])?.into_iter().map(|(Json(decision),)| decision).collect())
    }

    pub(crate) fn log_decision(&self, workspace: &str, decision: &Decision) -> Result<()> {
        self.store.transaction(|db| {
            db.execute("INSERT INTO decisions (workspace, decision) VALUES (?, ?)", (workspace, Json(decision)))?;
            db.execute("DELETE FROM decisions WHERE id <= last_insert_rowid() - ?", [KEPT_DECISIONS]).map(drop)
        })
    }
}
