# Drover writes this file for as long as it starts with this line, which Lua skips.
--
-- Gives a job that asks for no time limit the smallest one that applies. Left to itself, Slurm takes the partition's
-- default or else the account's maximum, without a look at the other limits, and the job may then never start.
-- Wherever Slurm's own choice fits, it stands, since Slurm keeps that one up to date while the job waits.
-- It also tells whoever asks for mail that cannot be sent, and marks scrontab's jobs.

-- kit/limits.sh finds such jobs by this AdminComment.
local AUTOMATIC = 'automatic-time-limit'
local NONE = math.huge
local PENDING = 0
-- squeue has no field for it in most releases. Known to webapp/slurm/job.c.
local CRON = 'scrontab entry'
local UNREACHED = '/run/drover/mail-unreached'

local function split(text, separator)
    local parts = {}
    for part in (text .. separator):gmatch('(.-)' .. separator) do
        parts[#parts + 1] = part
    end
    return parts
end

local function minutes_in(text)
    local hours, minutes = text:match('(%d+):(%d+):%d+$')
    return hours and ((text:match('^(%d+)-') or 0) * 24 + hours) * 60 + minutes or NONE
end

local function limit_of(minutes)
    return minutes < slurm.NO_VAL and minutes or NONE
end

local answers = {}

-- Plugins are not shown accounting's limits. slurmctld waits for this, so an answer serves for the rest of its second,
-- and after a failure the last one serves for a minute.
local function ask_accounting(question)
    local answer = answers[question] or {rows = {}, good_until = 0}
    if os.time() > answer.good_until then
        local pipe = assert(io.popen('timeout --signal=KILL 4 sacctmgr --noheader --parsable2 show ' .. question ..
                                     ' 2>/dev/null'))
        local rows = {}
        for line in pipe:lines() do
            rows[#rows + 1] = split(line, '|')
        end
        pipe:close()
        answer = #rows > 0 and {rows = rows, good_until = os.time()} or {rows = answer.rows, good_until = os.time() + 60}
        answers[question] = answer
    end
    return answer.rows
end

-- A budget is a limit on all jobs together. Slurm offers the whole of it to a job that asks for no time.
local function read_qos(name)
    for _, row in ipairs(ask_accounting('qos format=name,maxwall,grpwall,grptresmins,flags')) do
        if name and row[1] == name:lower() then
            return {wall = minutes_in(row[2]), has_budget = row[3] .. row[4] ~= '', flags = row[5]}
        end
    end
    return {wall = NONE, has_budget = false, flags = ''}
end

-- The user's association for that partition, or else their general one. Any account's budget counts, which errs
-- towards setting the limit here.
local function read_association(job, partition)
    local walls, has_budget = {}, false
    for _, row in ipairs(ask_accounting('associations format=user,account,partition,maxwall,grpwall,grptresmins')) do
        has_budget = has_budget or row[5] .. row[6] ~= ''
        if row[1] == job.user:lower() and row[2] == job.account:lower() then
            walls[row[3]] = minutes_in(row[4])
        end
    end
    return {wall = walls[partition.name:lower()] or walls[''] or NONE, has_budget = has_budget}
end

-- Gives the partition's maximum, accounting's maximum, and whether there is a budget. Of the partition's QOS, the job's
-- QOS and the association, the first that has a maximum counts.
local function limits_in(job, partition)
    local own = read_qos(job.qos)
    local holders = {read_qos(partition.qos), own, read_association(job, partition)}
    if own.flags:find('OverPartQOS') then
        holders[1], holders[2] = holders[2], holders[1]
    end
    local wall, has_budget = NONE, false
    for _, holder in ipairs(holders) do
        wall = wall < NONE and wall or holder.wall
        has_budget = has_budget or holder.has_budget
    end
    return own.flags:find('PartitionTimeLimit') and NONE or limit_of(partition.max_time), wall, has_budget
end

-- The longest time that one of the job's partitions allows it, and the time that Slurm may choose by itself.
local function ceiling_of(job)
    local ceiling, chosen = 0, 0
    for _, partition in ipairs(job.partitions) do
        local maximum, wall, has_budget = limits_in(job, partition)
        ceiling = math.max(ceiling, math.min(maximum, wall))
        if partition.default_time ~= slurm.NO_VAL then
            chosen = math.max(chosen, limit_of(partition.default_time))
        elseif wall < NONE or has_budget then
            chosen = math.max(chosen, wall)
        end
    end
    return ceiling, chosen
end

local function partitions_named(names, all)
    local partitions = {}
    for _, name in ipairs(split(names or '', ',')) do
        partitions[#partitions + 1] = all[name]
    end
    for _, partition in pairs(names and {} or all) do
        if partition.flag_default == 1 then
            return {partition}
        end
    end
    return partitions
end

local function any(partitions, test)
    for _, partition in ipairs(partitions) do
        if test(partition) then
            return true
        end
    end
    return false
end

local function has_times(partition)
    return limit_of(partition.max_time) < NONE or partition.default_time ~= slurm.NO_VAL
end

local function has_qos(partition)
    return partition.qos ~= nil
end

local function choose_time(request, job)
    request.admin_comment = request.admin_comment or AUTOMATIC
    if not any(job.partitions, has_times) then
        return
    end
    local ceiling, chosen = ceiling_of(job)
    if chosen > ceiling and ceiling > 0 then
        request.time_limit = math.min(ceiling, limit_of(job.partitions[1].default_time))
    end
end

-- Slurm refuses a job only for a QOS that has DenyOnLimit, and then even if just one of its partitions is too short.
local function check_time(request, job)
    if job.qos == 'normal' and not (#job.partitions > 1 and any(job.partitions, has_qos)) then
        return slurm.SUCCESS
    end
    local fitting, longest = {}, 0
    for _, partition in ipairs(job.partitions) do
        local _, wall = limits_in(job, partition)
        longest = math.max(longest, wall)
        fitting[#fitting + 1] = limit_of(request.time_limit) <= wall and partition.name or nil
    end
    if #fitting == 0 then
        slurm.log_user('The job could never start: its account or QOS allows at most %d minutes', longest)
        return slurm.ESLURM_INVALID_TIME_LIMIT
    end
    if #fitting < #job.partitions then
        request.partition = table.concat(fitting, ',')
    end
    return slurm.SUCCESS
end

-- probes/mail.sh notes who can get no mail.
local function warn_of_lost_mail(request)
    local file = request.mail_type ~= 0 and request.mail_type ~= slurm.NO_VAL16 and io.open(UNREACHED)
    local note = file and file:read('*a') or ''
    if file then
        file:close()
    end
    if note:find(' no-server ', 1, true) then
        slurm.log_user('No mail will be sent: the console has no mail server. Its operator can set one up')
    elseif note:find((' %d '):format(request.user_id), 1, true) then
        slurm.log_user("No mail will be sent: it goes only to a member's own address, and the console has none for you. " ..
                       'An admin sets it under Login User Management')
    end
end

function slurm_job_submit(request, partitions)
    warn_of_lost_mail(request)
    if request.cron_job then
        request.comment = request.comment or CRON
    end
    local reservation = slurm.reservations[request.reservation or ''] or {}
    local job = {user = request.user_name or '', account = request.account or request.default_account or '',
                 qos = request.qos or request.default_qos or 'normal',
                 partitions = partitions_named(request.partition or reservation.partition, partitions)}
    -- With --time-min, Slurm itself shortens the job. It also has the words for a partition that does not exist.
    if #job.partitions == 0 or request.time_min ~= slurm.NO_VAL or job.qos:find(',') then
        return slurm.SUCCESS
    end
    if request.time_limit ~= slurm.NO_VAL then
        return check_time(request, job)
    end
    choose_time(request, job)
    return slurm.SUCCESS
end

-- Shortens the automatic limit of a queued job that no longer fits. One that root sets is automatic no more.
function slurm_job_modify(request, record, partitions, uid)
    if record.admin_comment ~= AUTOMATIC or uid ~= 0 then
        return slurm.SUCCESS
    end
    if request.time_limit ~= slurm.NO_VAL then
        request.admin_comment = request.admin_comment or ''
    elseif record.job_state % 256 == PENDING and request.admin_comment == AUTOMATIC then
        local ceiling = ceiling_of({user = record.user_name or '', account = record.account or '', qos = record.qos,
                                    partitions = partitions_named(record.partition, partitions)})
        if ceiling > 0 and record.time_limit ~= slurm.NO_VAL and limit_of(record.time_limit) > ceiling then
            request.time_limit = ceiling
        end
    end
    return slurm.SUCCESS
end
