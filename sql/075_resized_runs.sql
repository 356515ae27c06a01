-- Accounting may give the record that follows a resize the job's first start, and that time was counted twice.
update finished_jobs later set started_at = later.submitted_at
from finished_jobs resized
where resized.state = 'RESIZING' and (later.cluster_id, later.id) = (resized.cluster_id, resized.id)
    and later.submitted_at = resized.ended_at and later.started_at < later.submitted_at;
