import { causes } from "inferprobe";
import { useState } from "preact/hooks";

const ALL = causes();
const words = (name: string | null) => name?.replaceAll("_", " ");

export function Causes() {
  const [filter, setFilter] = useState("");
  const wanted = filter.trim().toLowerCase();
  const shown = ALL.filter((cause) => Object.values(cause).join(" ").toLowerCase().includes(wanted));
  return (
    <section id="causes" aria-labelledby="causes-title">
      <div class="heading">
        <h2 id="causes-title">Every cause</h2>
        <div class="field">
          <label for="filter">Filter</label>
          <input
            id="filter"
            type="search"
            value={filter}
            onInput={(event) => setFilter(event.currentTarget.value)}
          />
        </div>
      </div>
      <table>
        <thead>
          <tr>
            <th scope="col">Cause</th>
            <th scope="col">Meaning and next step</th>
            <th scope="col">smoke</th>
            <th scope="col">wait</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((each) => (
            <tr key={each.cause}>
              <th scope="row">
                <code>{each.cause}</code>
                <small>{words(each.class)}</small>
              </th>
              <td>
                {each.meaning}
                <small>{each.hint}</small>
              </td>
              <td data-preset="smoke">{words(each.smoke)}</td>
              <td data-preset="wait">{words(each.wait)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {shown.length === 0 && <p class="hint">No cause matches.</p>}
    </section>
  );
}
