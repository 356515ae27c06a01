# Drover writes this file for as long as it starts with this line, which Lua skips.
--
-- Sees to containers and MPI, going by the notes that Drover leaves in the comments of slurm.conf.
local STAND_IN = '/var/lib/drover/kit/stand-in'

local function is_readable(path)
    local file = io.open(path)
    return file ~= nil and file:close()
end

-- --export splits its value at commas, and reads quotes.
local function percent_encoded(text)
    return (text:gsub('[^%w/._-]', function(character) return ('%%%02X'):format(character:byte()) end))
end

local function export(options, assignment)
    local exported = options.export or 'ALL'
    local others = (exported:upper() == 'NONE' or exported:upper() == 'NIL') and '' or exported .. ','
    options.export = others .. assignment
end

-- Where a worker cannot read the image of `--container`, Slurm gives no reason, and records the job as completed. An
-- image that cannot be read here may still be on the worker, or be there by the time that the job starts. So such a job
-- names a bundle that every worker has, and kit/container.py looks for the image itself.
local function check_image(options)
    local image = options.container
    if image:sub(1, 1) ~= '/' or not is_readable(image .. '/config.json') then
        export(options, 'DROVER_IMAGE=' .. percent_encoded(image))
        options.container = STAND_IN
    end
end

local function read_slurm_conf()
    local file = io.open(os.getenv('SLURM_CONF') or '/etc/slurm/slurm.conf') or io.open('/run/slurm/conf/slurm.conf')
    local text = file and file:read('*a')
    return file and file:close() and text or ''
end

-- Whether this runs inside a job that has no other nodes than these.
local function is_job_on(names)
    local function is_named(name)
        return (',' .. names .. ','):find(',' .. name .. ',', 1, true) ~= nil
    end
    if not is_named(os.getenv('SLURMD_NODENAME') or '') then
        return false
    end
    local pipe = assert(io.popen('scontrol show hostnames 2>/dev/null'))
    local all = true
    for name in pipe:lines() do
        all = all and is_named(name)
    end
    pipe:close()
    return all
end

local function has_several_tasks(options)
    local function above_one(name)
        local count = tonumber((options[name] or ''):match('^%d+') or '')
        return count and count > 1 and count < 65534
    end
    -- Only this tells one task that was asked for from the default, which is one on each node.
    if slurm.json_cli_options(options):find('"ntasks":', 1, true) then
        return above_one('ntasks')
    end
    return above_one('ntasks-per-node') or above_one('nodes')
end

-- While Update Image takes PMIx away, the jobs on workers that still have it go on with it.
--
-- Without PMIx, Open MPI 5 and later make each task rank 0 of 1, and the job looks well. A namespace without a rank has
-- MPI_Init fail instead. Other programs do not look at it, and mpirun passes --mpi=none.
local function choose_mpi(options, notes)
    if is_job_on(notes:match('# pmix%-on:(%S+)') or '-') then
        options.mpi = 'pmix'
    elseif notes:find('# needs-mpirun', 1, true) and has_several_tasks(options) and (options.pty or 'unset') == 'unset' then
        export(options, 'PMIX_NAMESPACE=use-mpirun')
    end
end

function slurm_cli_pre_submit(options)
    local conf = read_slurm_conf()
    if (options.container or '') ~= '' then
        if conf:find('\n# refuses-containers\n', 1, true) then
            slurm.log_error('--container needs Slurm 23.11 or later. This one gives a container no variables for GPUs or MPI')
            return slurm.ERROR
        end
        if options.type == 'srun' or options.type == 'sbatch' then
            check_image(options)
        end
    end
    if options.type == 'srun' and not options.mpi then
        choose_mpi(options, conf:match('\nMpiDefault=([^\n]*)') or '')
    end
    return slurm.SUCCESS
end

function slurm_cli_setup_defaults()
    return slurm.SUCCESS
end

function slurm_cli_post_submit()
    return slurm.SUCCESS
end
