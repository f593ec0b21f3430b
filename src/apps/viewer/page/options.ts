import type { Option } from "../collection.ts"
import { breakable, element } from "./dom.ts"

export interface OptionGroup {
  readonly element: HTMLFieldSetElement
  check(value: string): void
}

/** Real radio buttons, which bring their own keys and roles. `name` is unique on the page. */
export const optionGroup = (
  name: string,
  title: string,
  options: readonly Option[],
  onChoose: (value: string) => void
): OptionGroup => {
  const inputs = options.map(({ value }) =>
    Object.assign(element("input", { type: "radio", name, value }), { onchange: () => onChoose(value) })
  )
  const labels = options.map(({ value, label = value, note }, at) =>
    element(
      "label",
      {},
      inputs[at],
      element("span", {}, ...breakable(label)),
      note !== undefined && element("small", {}, note)
    )
  )
  const list = element("div")
  for (const label of labels) list.append(label)
  return {
    element: element("fieldset", { class: `options ${name}` }, element("legend", {}, title), list),
    check: (value) => {
      for (const input of inputs) input.checked = input.value === value
      const label = labels[options.findIndex((option) => option.value === value)]
      const offset = label ? label.offsetTop - list.scrollTop : 0
      if (offset < 0 || offset > list.clientHeight) list.scrollTop += offset - list.clientHeight / 2
    }
  }
}

/** The same in one row, for a few short options. */
export const segments: typeof optionGroup = (...given) => {
  const group = optionGroup(...given)
  group.element.classList.add("segments")
  return group
}
