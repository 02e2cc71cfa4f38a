// The only module that knows the toolkit. It is archived upstream, so a replacement has to touch only this file.
import './toolkit.css';
import { VSCodeButton, VSCodeDropdown, VSCodeOption, VSCodeProgressRing } from '@vscode/webview-ui-toolkit/react';
import type { ReactNode } from 'react';
import { Icon } from './controls/Icon';

interface ButtonProps {
  label: string;
  icon?: string;
  onClick: () => void;
}

export function Button({ label, icon, primary, onClick }: ButtonProps & { primary?: boolean }): ReactNode {
  return (
    <VSCodeButton appearance={primary ? 'primary' : 'secondary'} onClick={onClick}>
      <span className="button-content">
        {icon && <Icon name={icon} />}
        {label}
      </span>
    </VSCodeButton>
  );
}

/**
 * A flat button, as in VS Code's toolbars. The toolkit's own icon appearance puts `aria-label` on an element
 * without a role, so this one is named by its content.
 */
export function IconButton(
  props: ButtonProps & { icon: string; shortcut?: string; showLabel?: boolean; disabled?: boolean },
): ReactNode {
  const { label, icon, shortcut, showLabel, disabled, onClick } = props;
  return (
    <VSCodeButton
      appearance="secondary"
      className="icon-button"
      title={shortcut ? `${label} (${shortcut})` : label}
      disabled={disabled ?? false}
      onClick={onClick}
    >
      <span className="button-content">
        <Icon name={icon} />
        <span className={showLabel ? 'icon-button-label' : 'visually-hidden'}>{label}</span>
      </span>
    </VSCodeButton>
  );
}

interface DropdownProps<Value extends string> {
  label: string;
  value: Value;
  options: { value: Value; label: string }[];
  onChange: (value: Value) => void;
}

export function Dropdown<Value extends string>({ label, value, options, onChange }: DropdownProps<Value>): ReactNode {
  function handleChange(event: { target: EventTarget | null }): void {
    const chosen = options.find((option) => option.value === (event.target as HTMLSelectElement).value);
    if (chosen && chosen.value !== value) onChange(chosen.value);
  }
  return (
    <VSCodeDropdown aria-label={label} value={value} onChange={handleChange}>
      {options.map((option) => (
        <VSCodeOption key={option.value} value={option.value} selected={option.value === value}>
          {option.label}
        </VSCodeOption>
      ))}
    </VSCodeDropdown>
  );
}

export function Spinner({ label }: { label: string }): ReactNode {
  return <VSCodeProgressRing aria-label={label} />;
}
