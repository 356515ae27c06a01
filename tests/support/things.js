/**
 * A path for the route's pattern, from the things that matrix.sql lists. The first `own` parameters name things of the
 * project "other", and the rest those of "marked".
 */
export function fillPattern(pattern, things, own = 0) {
  const values = [];
  const path = pattern.replace(/([^/]+)\/\{(\w+)\}/g, (_, segment, parameter) => {
    const candidates = things.filter((thing) => thing.segment === segment);
    const thing = candidates.find(({ name }) => name.startsWith(values.length < own ? 'other' : 'marked')) ?? candidates[0];
    if (!thing) throw new Error(`${pattern}: nothing stands for {${parameter}}. Add a row for "${segment}" to matrix.sql.`);
    values.push(String(['id', 'job'].includes(parameter) ? thing.id : thing.name));
    return `${segment}/${values.at(-1)}`;
  });
  if (path.includes('{')) throw new Error(`${pattern}: a parameter follows another, so there is no telling what it is.`);
  return { path, values };
}
