/** Figures as the viewer prints them. */

export const showSeconds = (seconds: number): string => `${seconds.toFixed(2)} s`

export const showNumber = (amount: number): string => amount.toLocaleString("en", { maximumSignificantDigits: 3 })

export const showPixels = (width: number, height: number): string => `${width} × ${height} px`
