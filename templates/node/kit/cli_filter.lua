# Drover writes this file for as long as it starts with this line, which Lua skips.
--
-- Where a worker cannot read the image of `--container`, Slurm gives no reason, and records the job as completed. An
-- image that cannot be read here may still be on the worker, or be there by the time that the job starts. So such a job
-- names a bundle that every worker has, and kit/container.py looks for the image itself.
local STAND_IN = '/var/lib/drover/kit/stand-in'

local function is_readable(path)
    local file = io.open(path)
    return file ~= nil and file:close()
end

-- --export splits its value at commas, and reads quotes.
local function percent_encoded(text)
    return (text:gsub('[^%w/._-]', function(character) return ('%%%02X'):format(character:byte()) end))
end

function slurm_cli_pre_submit(options)
    local image = (options.type == 'srun' or options.type == 'sbatch') and options.container or ''
    if image == '' or (image:sub(1, 1) == '/' and is_readable(image .. '/config.json')) then
        return slurm.SUCCESS
    end
    local exported = options.export or 'ALL'
    local others = (exported:upper() == 'NONE' or exported:upper() == 'NIL') and '' or exported .. ','
    options.export = others .. 'DROVER_IMAGE=' .. percent_encoded(image)
    options.container = STAND_IN
    return slurm.SUCCESS
end

function slurm_cli_setup_defaults()
    return slurm.SUCCESS
end

function slurm_cli_post_submit()
    return slurm.SUCCESS
end
